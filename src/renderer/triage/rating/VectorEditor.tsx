import { RotateCcw } from 'lucide-react';
import { useRef } from 'react';
import type { Assessment } from '../../../api/index.ts';
import {
  BASE_METRIC_KEYS,
  BASE_METRICS,
  baseMetricsOf,
  formatCvssVector,
  parseCvss,
  type BaseMetric,
  type BaseMetricValues,
} from '../../../domain/cvss.ts';
import { CommandButton } from '../../commands/CommandButton.tsx';
import { useCommand } from '../../commands/registry.ts';
import { Button } from '../../ui/Button.tsx';
import { Segmented } from '../../ui/fields.tsx';
import { formatPercent } from '../../ui/format.ts';
import { SeverityLabel } from '../../ui/SeverityLabel.tsx';
import { useCursor } from '../cursor.ts';
import { giveVerdict } from '../verdicts.ts';

interface MetricProps {
  metric: BaseMetric;
  value: string;
  isEdited: boolean;
  probabilities?: Record<string, number>;
  onChange: (value: string) => void;
}

function Metric({ metric, value, isEdited, probabilities, onChange }: MetricProps) {
  const { name } = BASE_METRICS[metric];
  const valueNames: Record<string, string> = BASE_METRICS[metric].values;
  const options = Object.entries(valueNames).map(([letter, valueName]) => {
    const percent = probabilities && formatPercent(probabilities[letter] ?? 0);
    return {
      value: letter,
      label: percent ? `${valueName}, ${percent}` : valueName,
      content: (
        <>
          {letter}
          {percent && <span className="number">{percent}</span>}
        </>
      ),
    };
  });
  return (
    <div className="vector-metric" data-edited={isEdited}>
      <div className="row">
        <span className="truncate">{name}</span>
        <span>{valueNames[value]}</span>
      </div>
      <Segmented label={name} value={value} options={options} onChange={onChange} />
    </div>
  );
}

const edit = (editedMetrics: BaseMetricValues | undefined): void => useCursor.setState({ editedMetrics });

export function VectorEditor({ caseKey, assessment }: { caseKey: number; assessment: Assessment }) {
  const grid = useRef<HTMLDivElement>(null);
  const suggested = baseMetricsOf(assessment.cvssVector ?? '');
  const values = useCursor((cursor) => cursor.editedMetrics) ?? suggested;
  const cvss = values && parseCvss(formatCvssVector(values));
  useCommand(
    'giveVector',
    cvss &&
      (() =>
        giveVerdict(caseKey, {
          kind: 'rating',
          severity: cvss.severity,
          cvssScore: cvss.cvssScore,
          cvssVector: cvss.cvssVector,
        })),
  );
  useCommand('editVector', cvss && (() => grid.current?.querySelector<HTMLElement>(':checked')?.focus()));
  if (!suggested || !values || !cvss) return null;

  const isEdited = BASE_METRIC_KEYS.some((metric) => values[metric] !== suggested[metric]);
  return (
    <div className="rating-section vector" role="group" aria-label="CVSS vector">
      <div className="row">
        <h2 className="heading" title={cvss.cvssVector}>
          CVSS 3.1
        </h2>
        <output aria-label="Score of the vector" className="row grow">
          <SeverityLabel severity={cvss.severity} score={cvss.cvssScore} />
        </output>
        {isEdited && (
          <Button kind="quiet" onClick={() => edit(undefined)}>
            <RotateCcw /> Reset
          </Button>
        )}
        <CommandButton command="giveVector" kind="quiet">
          Give as verdict
        </CommandButton>
      </div>
      <div ref={grid} className="vector-metrics">
        {BASE_METRIC_KEYS.map((metric) => (
          <Metric
            key={metric}
            metric={metric}
            value={values[metric]}
            isEdited={values[metric] !== suggested[metric]}
            probabilities={assessment.metrics?.[metric]}
            onChange={(value) => edit({ ...values, [metric]: value })}
          />
        ))}
      </div>
    </div>
  );
}
