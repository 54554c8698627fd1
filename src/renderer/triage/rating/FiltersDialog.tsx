import type { Dataset } from '../../../api/index.ts';
import { Keys } from '../../commands/Keys.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Checkbox } from '../../ui/fields.tsx';
import { plural } from '../../ui/format.ts';
import { useView } from '../view.ts';

export function FiltersDialog({ datasets }: { datasets: Dataset[] }) {
  const { history = [], sameLanguage, otherCve } = useView();
  const own = datasets.filter(({ isSample }) => !isSample);
  const choose = (name: string, isChosen: boolean) =>
    useView.setState({ history: isChosen ? [...history, name] : history.filter((other) => other !== name) });
  return (
    <Dialog title="Where precedents come from">
      <Checkbox checked={sameLanguage} onChange={(isOn) => useView.setState({ sameLanguage: isOn })}>
        <span className="grow">Only cases in the same language</span>
        <Keys command="sameLanguage" />
      </Checkbox>
      <Checkbox checked={otherCve} onChange={(isOn) => useView.setState({ otherCve: isOn })}>
        <span className="grow">Only other CVEs than the case’s own</span>
        <Keys command="otherCve" />
      </Checkbox>
      {own.length > 0 && (
        <>
          <div>
            <h3 className="heading">Only these datasets</h3>
            <p className="caption">With none ticked: every verdict, and the datasets marked as history.</p>
          </div>
          {own.map(({ name, caseCount, isHistory }) => (
            <Checkbox key={name} checked={history.includes(name)} onChange={(isChosen) => choose(name, isChosen)}>
              <span className="truncate">{name}</span>
              {isHistory && <span className="tag">History</span>}
              <span className="grow" />
              <span className="caption number">{plural(caseCount, 'case')}</span>
            </Checkbox>
          ))}
        </>
      )}
    </Dialog>
  );
}
