import './CodeView.css';
import { useQuery } from '@tanstack/react-query';
import { useLayoutEffect, useRef } from 'react';
import type { Source } from './monaco.ts';

/** Monaco takes longer to load than the rest of the page, so it waits until the first case has been painted. */
async function loadViewers() {
  await new Promise((resolve) => requestIdleCallback(resolve, { timeout: 500 }));
  const { createCodeViewer, createDiffViewer } = await import('./monaco.ts');
  let diff: ReturnType<typeof createDiffViewer> | undefined;
  return { code: createCodeViewer(), diff: () => (diff ??= createDiffViewer()) };
}

let loading: ReturnType<typeof loadViewers> | undefined;

const PREVIEW_CHARACTERS = 20_000;

/** Shows code, or its diff against other code. Plain text stands in until Monaco has loaded. */
export function CodeView({ source, against }: { source: Source; against?: Source }) {
  const host = useRef<HTMLDivElement>(null);
  const { data: viewers } = useQuery({ queryKey: ['monaco'], queryFn: () => (loading ??= loadViewers()) });
  const { code, language } = source;
  const { code: otherCode, language: otherLanguage } = against ?? {};

  useLayoutEffect(() => {
    if (!viewers || !host.current) return;
    const { element } = otherCode === undefined ? viewers.code : viewers.diff();
    if (host.current.firstChild !== element) host.current.replaceChildren(element);
    if (otherCode === undefined) viewers.code.show({ code, language });
    else viewers.diff().show({ original: { code, language }, modified: { code: otherCode, language: otherLanguage } });
  }, [viewers, code, language, otherCode, otherLanguage]);

  return viewers ? (
    <div className="code-view" ref={host} />
  ) : (
    <pre className="code-view code-preview">{code.slice(0, PREVIEW_CHARACTERS)}</pre>
  );
}
