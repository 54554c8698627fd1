import type { ImportSummary } from '../../api/index.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { closeDialog } from '../ui/dialogs.ts';
import { formatCount, joinParts, plural } from '../ui/format.ts';
import { Notice } from '../ui/notices.tsx';

const MAX_LISTED = 500;

export function ImportSummaryDialog({ dataset, summary }: { dataset: string; summary: ImportSummary }) {
  const { imported, updated, unchanged, skipped, notices } = summary;
  const counts = { New: imported, Updated: updated, Unchanged: unchanged, Skipped: skipped.length };
  return (
    <Dialog
      title={imported + updated + unchanged > 0 ? `Imported into ${dataset}` : 'Nothing was imported'}
      actions={
        <Button kind="primary" autoFocus onClick={closeDialog}>
          Done
        </Button>
      }
    >
      <dl className="import-counts number">
        {Object.entries(counts).map(([name, count]) => (
          <div key={name}>
            <dt className="caption">{name}</dt>
            <dd>{formatCount(count)}</dd>
          </div>
        ))}
      </dl>
      {notices.map((notice) => (
        <Notice key={notice}>{notice}</Notice>
      ))}
      {skipped.length > 0 && (
        <ol className="skipped-rows" aria-label="Skipped rows" tabIndex={0}>
          {skipped.slice(0, MAX_LISTED).map(({ row, reason, file }, index) => (
            <li key={index}>
              <span className="heading number">Row {row}</span>
              <span className="prose">{joinParts(file, reason)}</span>
            </li>
          ))}
          {skipped.length > MAX_LISTED && (
            <li className="caption">And {plural(skipped.length - MAX_LISTED, 'more row')}.</li>
          )}
        </ol>
      )}
    </Dialog>
  );
}
