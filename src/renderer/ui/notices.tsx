import './notices.css';
import { Info, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { messageOf } from '../../domain/errors.ts';

export const Notice = ({ children }: { children: ReactNode }) => (
  <p className="notice">
    <Info />
    <span>{children}</span>
  </p>
);

export const Failure = ({ title, error, children }: { title?: string; error: unknown; children?: ReactNode }) => (
  <div className="failure" role="alert">
    <TriangleAlert />
    <div className="grow">
      {title && <p className="heading">{title}</p>}
      <p className="prose">{messageOf(error)}</p>
      {children && <div className="row">{children}</div>}
    </div>
  </div>
);

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  text?: string;
  /** The action that fills it. */
  children?: ReactNode;
}

export const Empty = ({ icon: Icon, title, text, children }: EmptyProps) => (
  <div className="empty">
    <Icon />
    <p className="heading">{title}</p>
    {text && <p className="caption">{text}</p>}
    {children && <div className="row">{children}</div>}
  </div>
);
