import { availableParallelism } from 'node:os';

export const availableCores = (): number => availableParallelism();
