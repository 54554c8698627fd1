export { createInference } from './inference.ts';
export { contextTokensFor } from './tuning.ts';
export type { Choice, GenerateOptions, Inference, ModelRef, Prompt, PromptPart } from './types.ts';
