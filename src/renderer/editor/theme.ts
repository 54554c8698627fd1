import { editor } from 'monaco-editor/editor';

/** Cool and muted, so that the warm colours on screen are all severities. */
const SYNTAX = {
  light: { keyword: '6a4fc2', string: '1b7566', number: '1b7566', added: '#1f9d68', removed: '#8a63d2' },
  dark: { keyword: 'b3a3f2', string: '7fcdb9', number: '7fcdb9', added: '#3fbf8a', removed: '#a585f0' },
};

const dark = matchMedia('(prefers-color-scheme: dark)');

function applyTheme(): void {
  const style = getComputedStyle(document.documentElement);
  // The build shortens #ffffff to #fff, which Monaco's token colours do not accept.
  const colour = (name: string): string =>
    style
      .getPropertyValue(`--${name}`)
      .trim()
      .replace(/^#(\w)(\w)(\w)$/, '#$1$1$2$2$3$3');
  const { keyword, string, number, added, removed } = SYNTAX[dark.matches ? 'dark' : 'light'];
  editor.defineTheme('precedent', {
    base: dark.matches ? 'vs-dark' : 'vs',
    inherit: false,
    rules: [
      { token: '', foreground: colour('ink'), background: colour('surface') },
      { token: 'keyword', foreground: keyword },
      { token: 'type', foreground: keyword },
      { token: 'string', foreground: string },
      { token: 'number', foreground: number },
      { token: 'delimiter', foreground: colour('ink-soft') },
      { token: 'comment', foreground: colour('ink-faint') },
    ],
    colors: {
      'editor.background': colour('surface'),
      'editor.foreground': colour('ink'),
      'editorLineNumber.foreground': colour('meter'),
      'editorLineNumber.activeForeground': colour('meter'),
      'editorWidget.background': colour('raised'),
      'scrollbarSlider.background': `${colour('meter')}40`,
      'diffEditor.insertedLineBackground': `${added}1c`,
      'diffEditor.insertedTextBackground': `${added}24`,
      'diffEditor.removedLineBackground': `${removed}1c`,
      'diffEditor.removedTextBackground': `${removed}24`,
      focusBorder: '#00000000',
    },
  });
  editor.setTheme('precedent');
}

export function followSystemTheme(): void {
  applyTheme();
  dark.addEventListener('change', applyTheme);
}
