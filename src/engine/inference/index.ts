export { createInference } from './inference.ts';
export type { Choice, GenerateOptions, Inference, ModelRef, Prompt, PromptPart } from './types.ts';
