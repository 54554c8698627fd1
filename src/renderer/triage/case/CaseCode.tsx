import { useQuery } from '@tanstack/react-query';
import { FileCode } from 'lucide-react';
import type { CaseDetail, Precedent } from '../../../api/index.ts';
import { languageOf } from '../../../domain/language.ts';
import { Keys } from '../../commands/Keys.tsx';
import { useCommand } from '../../commands/registry.ts';
import { CodeView } from '../../editor/CodeView.tsx';
import { callQuery } from '../../connection/queries.ts';
import { joinParts } from '../../ui/format.ts';
import { Empty } from '../../ui/notices.tsx';
import { SeverityLabel } from '../../ui/SeverityLabel.tsx';
import { Tabs } from '../../ui/Tabs.tsx';
import { compareWith, useCursor } from '../cursor.ts';

const sourceOf = (detail: CaseDetail | undefined, code = detail?.code) =>
  detail && code ? { code, language: languageOf(detail) } : undefined;

type PastCase = Precedent['folded'][number];

function ComparedCase({ past, detail }: { past: PastCase; detail?: CaseDetail }) {
  return (
    <div className="compared" role="region" aria-label="Compared precedent" tabIndex={0}>
      <div className="row">
        <span className="heading truncate">{past.cve ?? past.id}</span>
        <SeverityLabel severity={past.severity} score={past.cvssScore} />
        <code className="caption truncate">{past.cvssVector}</code>
      </div>
      <p className="prose">{detail?.description ?? past.title}</p>
      {detail?.verdicts.map(
        ({ uuid, author, note }) => note && <p key={uuid} className="prose">{`${author}: ${note}`}</p>,
      )}
    </div>
  );
}

/** The case's code, alone or against its fix or a past case. */
export function CaseCode({ detail, precedents }: { detail: CaseDetail; precedents: Precedent[] }) {
  const comparison = useCursor((cursor) => cursor.comparison);
  const past = precedents
    .flatMap((precedent) => [precedent, ...precedent.folded])
    .find(({ key }) => key === comparison);
  const { data: other } = useQuery({ ...callQuery('cases.get', { key: past?.key ?? 0 }), enabled: past !== undefined });

  const index = precedents.findIndex(({ key, folded }) => key === comparison || folded.some((one) => one === past));
  const hasFix = Boolean(detail.code && detail.fixedCode);
  const hasPrecedents = precedents.length > 0;
  useCommand('nextPrecedent', hasPrecedents && (() => compareWith(precedents[index + 1]?.key)));
  useCommand(
    'previousPrecedent',
    hasPrecedents && (() => compareWith((index < 0 ? precedents.at(-1) : precedents[index - 1])?.key)),
  );
  useCommand('compareFix', hasFix && (() => compareWith(comparison === 'fix' ? undefined : 'fix')));
  useCommand('showCode', comparison !== undefined && (() => compareWith(undefined)));

  const own = sourceOf(detail);
  const compared = comparison === 'fix' ? sourceOf(detail, detail.fixedCode) : sourceOf(other);
  const source = own ?? compared;
  const tab = past ? 'precedent' : comparison === 'fix' ? 'fix' : 'code';
  const caption = {
    code: joinParts(detail.file, own?.language),
    fix: '− this case  + its fix',
    precedent:
      own && compared
        ? '− this case  + the precedent'
        : compared
          ? 'The precedent’s code'
          : other && 'The precedent has no code',
  }[tab];

  return (
    <>
      <Tabs
        label="Code"
        selected={tab}
        onSelect={(id) =>
          compareWith({ code: undefined, fix: 'fix' as const, precedent: (past ?? precedents[0])?.key }[id])
        }
        tabs={[
          { id: 'code' as const, content: 'Code' },
          ...(hasPrecedents
            ? [
                {
                  id: 'precedent' as const,
                  content: (
                    <>
                      Precedent{past && ` ${index + 1}`} <Keys command="nextPrecedent" />
                    </>
                  ),
                },
              ]
            : []),
          ...(hasFix
            ? [
                {
                  id: 'fix' as const,
                  content: (
                    <>
                      Fix <Keys command="compareFix" />
                    </>
                  ),
                },
              ]
            : []),
        ]}
      >
        <span className="caption truncate">{caption}</span>
      </Tabs>
      {past && <ComparedCase key={past.key} past={past} detail={other} />}
      {source ? (
        <CodeView source={source} against={own && compared} />
      ) : (
        <Empty icon={FileCode} title="No code" text="This case is rated by its description." />
      )}
    </>
  );
}
