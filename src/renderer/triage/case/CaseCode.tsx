import { useQuery } from '@tanstack/react-query';
import { FileCode } from 'lucide-react';
import type { CaseDetail, Precedent } from '../../../api/index.ts';
import { languageOf } from '../../../domain/language.ts';
import { useCommand } from '../../commands/registry.ts';
import { callQuery } from '../../connection/queries.ts';
import { CodeView } from '../../editor/CodeView.tsx';
import { Empty } from '../../ui/notices.tsx';
import { Tabs, type Tab } from '../../ui/Tabs.tsx';
import { compareWith, useCursor } from '../cursor.ts';
import { ComparedCase } from './ComparedCase.tsx';

type View = 'code' | 'precedent' | 'fix';

const sourceOf = (detail: CaseDetail | undefined, code = detail?.code) =>
  detail && code ? { code, language: languageOf(detail) } : undefined;

/** The case's code, alone or against its fix or a past case. */
export function CaseCode({ detail, precedents }: { detail: CaseDetail; precedents: Precedent[] }) {
  const comparison = useCursor((cursor) => cursor.comparison);
  const groups = precedents.map((precedent) => [precedent, ...precedent.folded]);
  const index = groups.findIndex((group) => group.some(({ key }) => key === comparison));
  const past = groups[index]?.find(({ key }) => key === comparison);
  const { data: other } = useQuery({ ...callQuery('cases.get', { key: past?.key ?? 0 }), enabled: Boolean(past) });

  const hasFix = Boolean(detail.code && detail.fixedCode);
  const hasPrecedents = precedents.length > 0;
  const previous = index < 0 ? precedents.at(-1) : precedents[index - 1];
  useCommand('nextPrecedent', hasPrecedents && (() => compareWith(precedents[index + 1]?.key)));
  useCommand('previousPrecedent', hasPrecedents && (() => compareWith(previous?.key)));
  useCommand('compareFix', hasFix && (() => compareWith(comparison === 'fix' ? undefined : 'fix')));
  useCommand('showCode', comparison !== undefined && (() => compareWith(undefined)));

  const tabs: Tab<View>[] = [{ id: 'code', name: 'Code' }];
  if (hasFix) tabs.push({ id: 'fix', name: 'Fix', command: 'compareFix' });
  if (hasPrecedents) {
    tabs.push({ id: 'precedent', name: past ? `Precedent ${index + 1}` : 'Precedent', command: 'nextPrecedent' });
  }
  const comparisons = { code: undefined, fix: 'fix', precedent: (past ?? precedents[0])?.key } as const;
  const view = past ? 'precedent' : comparison === 'fix' ? 'fix' : 'code';

  const own = sourceOf(detail);
  const compared = view === 'fix' ? sourceOf(detail, detail.fixedCode) : sourceOf(other);
  const source = own ?? compared;
  const caption = compared ? 'The precedent’s code' : other ? 'The precedent has no code' : detail.file;

  return (
    <>
      <Tabs label="Code" tabs={tabs} selected={view} onSelect={(id) => compareWith(comparisons[id])}>
        {own && compared ? (
          <span className="caption diff-legend truncate">
            <del>− this case</del>
            <ins>+ the {view}</ins>
          </span>
        ) : (
          <span className="caption truncate">{caption}</span>
        )}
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
