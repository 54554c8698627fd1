import { Component, type ReactNode } from 'react';
import { Button } from './Button.tsx';
import { Failure } from './notices.tsx';

/** Keeps a part that fails to draw from taking the whole window with it. */
export class Boundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError = (error: unknown) => ({ error });

  override render(): ReactNode {
    if (this.state.error === undefined) return this.props.children;
    return (
      <div className="screen-failure">
        <Failure title="This could not be shown" error={this.state.error}>
          <Button onClick={() => location.reload()}>Reload</Button>
        </Failure>
      </div>
    );
  }
}
