import './Panes.css';
import type { ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';

interface Props {
  /** Under this name the sizes are remembered. */
  id: string;
  left: ReactNode;
  centre: ReactNode;
  right: ReactNode;
  leftPx: number;
  rightPx: number;
}

export function Panes({ id, left, centre, right, leftPx, rightPx }: Props) {
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({ id, onlySaveAfterUserInteractions: true });
  return (
    <Group id={id} defaultLayout={defaultLayout} onLayoutChanged={onLayoutChanged}>
      <Panel id="left" defaultSize={leftPx} minSize={220} groupResizeBehavior="preserve-pixel-size">
        {left}
      </Panel>
      <Separator className="pane-separator" aria-label="Resize the left pane" />
      <Panel id="centre" className="pane-centre" minSize={360}>
        {centre}
      </Panel>
      <Separator className="pane-separator" aria-label="Resize the right pane" />
      <Panel
        id="right"
        defaultSize={rightPx}
        minSize={Math.min(340, rightPx)}
        groupResizeBehavior="preserve-pixel-size"
      >
        {right}
      </Panel>
    </Group>
  );
}
