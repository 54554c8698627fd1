export interface Command {
  title: string;
  /** In the notation of tinykeys. The first is the one shown. */
  keys: readonly [string, ...string[]];
  /** Whether holding the key runs it again. */
  repeats?: boolean;
}

/** Every command, by the palette's groups. Keys, buttons and the palette all read this table. */
export const COMMAND_GROUPS = {
  Verdict: {
    accept: { title: 'Accept the suggestion', keys: ['A'] },
    rateLow: { title: 'Rate Low', keys: ['1', 'Digit1'] },
    rateMedium: { title: 'Rate Medium', keys: ['2', 'Digit2'] },
    rateHigh: { title: 'Rate High', keys: ['3', 'Digit3'] },
    rateCritical: { title: 'Rate Critical', keys: ['4', 'Digit4'] },
    falsePositive: { title: 'Mark as a false positive', keys: ['F'] },
    giveVector: { title: 'Give the CVSS vector as the verdict', keys: ['V'] },
    editVector: { title: 'Edit the CVSS vector', keys: ['Shift+V'] },
    editNote: { title: 'Write a note', keys: ['N'] },
    undo: { title: 'Undo the last verdict', keys: ['U', '$mod+Z'] },
  },
  Queue: {
    nextCase: { title: 'Next case', keys: ['J', 'ArrowDown'], repeats: true },
    previousCase: { title: 'Previous case', keys: ['K', 'ArrowUp'], repeats: true },
    search: { title: 'Search the queue', keys: ['/', 'Shift+/'] },
    chooseDataset: { title: 'Choose a dataset', keys: ['Q'] },
    cycleShown: { title: 'Show open, decided or all cases', keys: ['S'] },
    rerank: { title: 'Re-rank the queue', keys: ['R'] },
    rateQueue: { title: 'Rate every open case with this method', keys: ['Shift+R'] },
  },
  Evidence: {
    nextPrecedent: { title: 'Compare with the next precedent', keys: ['D'], repeats: true },
    previousPrecedent: { title: 'Compare with the previous precedent', keys: ['Shift+D'], repeats: true },
    compareFix: { title: 'Compare with the fix', keys: ['X'] },
    showCode: { title: 'Back to the code', keys: ['Escape'] },
    showPrompt: { title: 'Show or hide the prompt', keys: ['P'] },
    explain: { title: 'Explain the rating', keys: ['E'] },
    retry: { title: 'Rate this case again', keys: ['T'] },
    cycleMethod: { title: 'Use the next method', keys: ['M'] },
    chooseHistory: { title: 'Choose where precedents come from', keys: ['H'] },
    sameLanguage: { title: 'Toggle: precedents in the same language', keys: ['L'] },
    otherCve: { title: 'Toggle: precedents of other CVEs', keys: ['O'] },
  },
  Models: {
    addModel: { title: 'Add a model file', keys: ['A'] },
    downloadModel: { title: 'Download a model', keys: ['D'] },
    resetBackend: { title: 'Try every backend again', keys: ['B'] },
    checkInstallation: { title: 'Check the installation', keys: ['R'] },
  },
  Workspace: {
    newCase: { title: 'New case', keys: ['C'] },
    importFile: { title: 'Import a file', keys: ['I'] },
    addSamples: { title: 'Add the sample cases', keys: ['Shift+S'] },
    manageDatasets: { title: 'Manage datasets', keys: ['Shift+Q'] },
    cancelJob: { title: 'Cancel the latest job', keys: ['Shift+X'] },
    goTriage: { title: 'Go to Triage', keys: ['Shift+T'] },
    goModels: { title: 'Go to Models', keys: ['Shift+M'] },
    palette: { title: 'Show all commands', keys: ['$mod+K', '?', 'Shift+?'] },
  },
} as const satisfies Record<string, Record<string, Command>>;

type Groups = typeof COMMAND_GROUPS;
export type CommandId = { [Group in keyof Groups]: keyof Groups[Group] }[keyof Groups];

export const COMMANDS: Record<CommandId, Command> = Object.assign({}, ...Object.values(COMMAND_GROUPS));
