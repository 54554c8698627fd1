import type { Band } from '../src/domain/severity.ts';
import { BANDS } from '../src/domain/severity.ts';
import { createEngine } from '../src/engine/engine.ts';
import { seededRandom, shuffle } from '../src/engine/learn/index.ts';
import { mean, report } from './measure.ts';
import { oneRowEachCve, writeRows, type Row } from './data.ts';

const CLASSES = ['CWE-476', 'CWE-125', 'CWE-416', 'CWE-190', 'CWE-787', 'CWE-79'];
const MOVES = [1, 2, -2];
const VERDICTS = 30;
const PROBES = 60;
/** A class that has fewer with room for a move is not tried with it. */
const MIN_PROBES = 15;

const bandOf = ({ severity }: Row): number => BANDS.indexOf(severity.toLowerCase() as Band);
const bare = ({ id, description }: Row) => ({ id, description });

/**
 * Gives 30 verdicts on one weakness class, some bands from NVD's and with no vector, and rates other advisories before and
 * after. No case states its CWE. The control gives the same verdicts at NVD's own band.
 */
export async function benchHabits(title: string, workspace: string, scratch: string): Promise<void> {
  const inHistory = new Set(oneRowEachCve('history').map(({ description }) => description));
  const distinct = new Map(oneRowEachCve('advisories').map((row) => [row.description, row]));
  const pool = shuffle([...distinct.values()], seededRandom(1)).filter(
    (row) =>
      row.source.startsWith('nvd') && row.cwe?.length === 1 && !inHistory.has(row.description) && bandOf(row) >= 0,
  );
  const ofClass = CLASSES.map((cwe) => pool.filter((row) => row.cwe![0] === cwe));
  const probes = ofClass.flatMap((rows) => rows.slice(0, PROBES));
  const probesPath = writeRows(scratch, 'probes', probes.map(bare));

  const engine = await createEngine({ workspace, mode: 'command' });
  const answered: number[] = [];
  engine.onEvent((event) => {
    if (event.type === 'answer' && 'assessment' in event.answer)
      answered.push(BANDS.indexOf(event.answer.assessment.severity));
  });
  async function rateProbes(): Promise<number[]> {
    await engine.call('assess.inputs', { inputs: [{ path: probesPath }], options: {}, ticket: 'bench' });
    return answered.splice(0);
  }
  async function rateAfterVerdicts(rows: Row[], move: number): Promise<number[]> {
    const dataset = 'verdicts';
    await engine.call('datasets.import', { inputs: [{ path: writeRows(scratch, dataset, rows.map(bare)) }], dataset });
    const keys = await engine.call('queue.keys', { dataset, show: 'all', order: 'added' });
    for (const [at, key] of keys.entries()) {
      await engine.call('verdicts.give', {
        key,
        verdict: { kind: 'rating', severity: BANDS[bandOf(rows[at]!) + move]! },
        note: '',
      });
    }
    const bands = await rateProbes();
    await engine.call('datasets.remove', { dataset, discardVerdicts: true });
    return bands;
  }

  try {
    const before = await rateProbes();
    for (const [at, cwe] of CLASSES.entries()) {
      const all = [...probes.keys()];
      const others = all.filter((probe) => probes[probe]!.cwe![0] !== cwe);
      for (const move of MOVES) {
        const judged = ofClass[at]!.slice(PROBES)
          .filter((row) => BANDS[bandOf(row) + move])
          .slice(0, VERDICTS);
        const canMove = all.filter((probe) => probes[probe]!.cwe![0] === cwe && BANDS[before[probe]! + move]);
        if (judged.length < VERDICTS || canMove.length < MIN_PROBES) continue;
        const [after, control] = [await rateAfterVerdicts(judged, move), await rateAfterVerdicts(judged, 0)];
        report(`${cwe} moved by ${move}, ${title}`, {
          followPercent: 100 * mean(canMove.map((probe) => Number((after[probe]! - before[probe]!) / move >= 1))),
          othersStayPercent: 100 * mean(others.map((probe) => Number(after[probe] === before[probe]))),
          controlStayPercent: 100 * mean(all.map((probe) => Number(control[probe] === before[probe]))),
        });
      }
    }
  } finally {
    await engine.close();
  }
}
