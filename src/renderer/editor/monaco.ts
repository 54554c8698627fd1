import 'monaco-editor/features/bracketMatching/register';
import 'monaco-editor/features/codeEditor/register';
import 'monaco-editor/features/codicon/register';
import 'monaco-editor/features/diffEditor/register';
import 'monaco-editor/features/find/register';
import 'monaco-editor/features/toggleTabFocusMode/register';
// Marks the invisible and look-alike characters with which code can hide what it does.
import 'monaco-editor/features/unicodeHighlighter/register';
import 'monaco-editor/languages/definitions/cpp/register';
import 'monaco-editor/languages/definitions/csharp/register';
import 'monaco-editor/languages/definitions/go/register';
import 'monaco-editor/languages/definitions/java/register';
import 'monaco-editor/languages/definitions/javascript/register';
import 'monaco-editor/languages/definitions/kotlin/register';
import 'monaco-editor/languages/definitions/php/register';
import 'monaco-editor/languages/definitions/python/register';
import 'monaco-editor/languages/definitions/ruby/register';
import 'monaco-editor/languages/definitions/rust/register';
import 'monaco-editor/languages/definitions/shell/register';
import 'monaco-editor/languages/definitions/solidity/register';
import 'monaco-editor/languages/definitions/swift/register';
import 'monaco-editor/languages/definitions/typescript/register';
import { editor } from 'monaco-editor/editor';
// oxlint-disable-next-line import/default -- Vite makes this module, and its default export.
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';
import { followSystemTheme } from './theme.ts';

self.MonacoEnvironment = { getWorker: () => new EditorWorker() };
followSystemTheme();

const FONT = { fontFamily: "'JetBrains Mono Variable', ui-monospace, monospace", fontSize: 12 };
// Monaco measures its characters once, perhaps before the font has come.
void document.fonts.load(`${FONT.fontSize}px ${FONT.fontFamily}`).then(() => editor.remeasureFonts());

const OPTIONS = {
  ...FONT,
  lineHeight: 20,
  readOnly: true,
  domReadOnly: true,
  tabFocusMode: true,
  // One way of reading keys in every Chromium, which commands/keyboard.ts can tell from a text field.
  editContext: false,
  automaticLayout: true,
  contextmenu: false,
  minimap: { enabled: false },
  folding: false,
  guides: { indentation: false },
  bracketPairColorization: { enabled: false },
  glyphMargin: false,
  lineNumbersMinChars: 4,
  lineDecorationsWidth: 16,
  overviewRulerLanes: 0,
  overviewRulerBorder: false,
  padding: { top: 10, bottom: 10 },
  renderLineHighlight: 'none',
  scrollBeyondLastLine: false,
  scrollbar: { useShadows: false, verticalScrollbarSize: 8, horizontalScrollbarSize: 8 },
  unusualLineTerminators: 'off',
} satisfies editor.IEditorOptions;

/** An editor that lives as long as the page, and is lent to whichever view needs it. */
export interface Viewer<Content> {
  element: HTMLElement;
  show: (content: Content) => void;
}

export interface Source {
  code: string;
  language?: string;
}

const languageId = (language = 'plaintext'): string => (language === 'solidity' ? 'sol' : language);

function createModel({ code, language }: Source): editor.ITextModel {
  const model = editor.createModel(code, languageId(language));
  model.updateOptions({ bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false } });
  return model;
}

function createElement(): HTMLElement {
  const element = document.createElement('div');
  element.style.height = '100%';
  return element;
}

export function createCodeViewer(): Viewer<Source> {
  const element = createElement();
  const view = editor.create(element, { ...OPTIONS, model: null, ariaLabel: 'Code' });
  return {
    element,
    show(source) {
      const old = view.getModel();
      view.setModel(createModel(source));
      view.layout();
      old?.dispose();
    },
  };
}

export function createDiffViewer(): Viewer<{ original: Source; modified: Source }> {
  const element = createElement();
  const view = editor.createDiffEditor(element, {
    ...OPTIONS,
    lineNumbersMinChars: 3,
    renderOverviewRuler: false,
    renderMarginRevertIcon: false,
    renderGutterMenu: false,
    renderSideBySideInlineBreakpoint: 880,
    originalAriaLabel: 'Code of this case',
    modifiedAriaLabel: 'Code it is compared with',
  });
  // Kept and refilled, since Monaco throws if a model is disposed while its diff is being computed.
  const models = { original: createModel({ code: '' }), modified: createModel({ code: '' }) };
  view.setModel(models);
  return {
    element,
    show(sources) {
      for (const side of ['original', 'modified'] as const) {
        editor.setModelLanguage(models[side], languageId(sources[side].language));
        models[side].setValue(sources[side].code);
      }
      view.layout();
      view.getModifiedEditor().setScrollPosition({ scrollTop: 0, scrollLeft: 0 });
    },
  };
}
