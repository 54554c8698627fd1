import './Button.css';
import type { ComponentProps } from 'react';

export type ButtonProps = ComponentProps<'button'> & { kind?: 'plain' | 'primary' | 'quiet' | 'icon' };

export const Button = ({ kind = 'plain', className = '', ...rest }: ButtonProps) => (
  <button type="button" className={`button button-${kind} ${className}`} {...rest} />
);
