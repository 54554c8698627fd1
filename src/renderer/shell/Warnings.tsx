import { X } from 'lucide-react';
import { Button } from '../ui/Button.tsx';
import { dismiss, useMessages } from '../ui/messages.ts';
import { Failure } from '../ui/notices.tsx';

export function Warnings() {
  const warnings = useMessages((messages) => messages.warnings);
  return (
    <div className="warnings stack">
      {warnings.map((warning) => (
        <div key={warning}>
          <Failure error={warning} />
          <Button kind="icon" aria-label="Dismiss" onClick={() => dismiss(warning)}>
            <X />
          </Button>
        </div>
      ))}
    </div>
  );
}
