export { withoutNulls, type Database, type WithoutNulls } from './database.ts';
export { setting, type Setting } from './settings.ts';
export { openWorkspace, type Workspace } from './workspace.ts';
