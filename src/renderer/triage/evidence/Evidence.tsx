import './Evidence.css';
import { MessageSquareText } from 'lucide-react';
import { useState } from 'react';
import type { Assessment, AssessOptions } from '../../../api/index.ts';
import { useCommand } from '../../commands/registry.ts';
import { useCall } from '../../connection/queries.ts';
import { Empty } from '../../ui/notices.tsx';
import { Tabs } from '../../ui/Tabs.tsx';
import { ExchangeView } from './ExchangeView.tsx';
import { NoPrecedents } from './NoPrecedents.tsx';
import { PrecedentList } from './PrecedentList.tsx';
import { RationaleView } from './RationaleView.tsx';
import { useRationale } from './useRationale.ts';

type Tab = 'precedents' | 'prompt' | 'explain';

export function Evidence({
  caseKey,
  options,
  assessment,
}: {
  caseKey: number;
  options: AssessOptions;
  assessment: Assessment;
}) {
  const [tab, setTab] = useState<Tab>('precedents');
  const hasModel = useCall('models.list', {}).data?.roles.language !== undefined;
  const { rationale, ask } = useRationale(caseKey, options, assessment.precedents);

  function open(next: Tab): void {
    setTab(next);
    if (next === 'explain' && hasModel && (!rationale || rationale.error !== undefined)) ask();
  }
  useCommand('showPrompt', () => open(tab === 'prompt' ? 'precedents' : 'prompt'));
  useCommand('explain', () => open(tab === 'explain' && rationale?.error === undefined ? 'precedents' : 'explain'));

  return (
    <div className="evidence">
      <Tabs<Tab>
        label="Evidence"
        selected={tab}
        onSelect={open}
        tabs={[
          { id: 'precedents', name: 'Precedents', count: assessment.precedents.length },
          { id: 'prompt', name: 'Prompt', command: 'showPrompt' },
          { id: 'explain', name: 'Explain', command: 'explain' },
        ]}
      />
      <div role="tabpanel" aria-label={tab}>
        {tab === 'precedents' &&
          (assessment.precedents.length > 0 ? (
            <PrecedentList precedents={assessment.precedents} />
          ) : (
            <NoPrecedents options={options} />
          ))}
        {tab === 'prompt' &&
          (assessment.exchange ? (
            <ExchangeView exchange={assessment.exchange} />
          ) : (
            <Empty icon={MessageSquareText} title="No prompt" text="This rating was made without a language model." />
          ))}
        {tab === 'explain' && <RationaleView rationale={rationale} />}
      </div>
    </div>
  );
}
