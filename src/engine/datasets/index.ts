export { datasetRefs, findDataset, type DatasetRef } from './datasets.ts';
export { discardAbandonedImports } from './discard.ts';
export { datasetHandlers } from './handlers.ts';
export { readRows, withInputFiles, type InputRow } from './readInputs.ts';
export { Uploads } from './uploads.ts';
