export { createModels, type Models, type ResolvedModel } from './models.ts';
