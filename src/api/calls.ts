import { z } from 'zod';
import { assessmentSchema, assessOptionsSchema, exchangeSchema, methodSchema } from './assessment.ts';
import {
  caseDetailSchema,
  caseKeySchema,
  datasetNameSchema,
  datasetSchema,
  importSummarySchema,
  inputSchema,
  queueRowSchema,
  verdictSchema,
} from './cases.ts';
import { jobSchema } from './events.ts';
import { inferenceStatusSchema, modelRolesSchema, modelSchema, recommendedModelSchema } from './models.ts';

const call = <Shape extends z.ZodRawShape, Output extends z.ZodType>(input: Shape, output: Output) => ({
  input: z.strictObject(input),
  output,
});

const nothing = z.void();
const noteSchema = z.string().max(100_000);
const inputsSchema = z.array(inputSchema).min(1);

/** Chosen by the caller, to recognise the call's events and to cancel it with `calls.cancel`. */
const ticketSchema = z.string().max(100);

const queueQuery = {
  /** Every dataset but the samples unless given. */
  dataset: datasetNameSchema.optional(),
  /** `open` also holds stale and conflicting verdicts; `decided` is people's verdicts. */
  show: z.enum(['open', 'decided', 'all']),
  /** Words that must all be in the id, CVE, CWE, project, file or description. */
  search: z.string().max(500).optional(),
};

/** Everything that a host can ask. A long call is a job: it reports through events and resolves when it ends. */
export const calls = {
  'workspace.info': call({}, z.object({ folder: z.string(), author: z.string(), version: z.string() })),
  'workspace.check': call({}, z.array(z.object({ name: z.string(), ok: z.boolean(), detail: z.string() }))),

  'calls.cancel': call({ ticket: ticketSchema }, nothing),
  'jobs.list': call({}, z.array(jobSchema)),
  'jobs.cancel': call({ id: z.string() }, nothing),

  /** Appends to an upload, or starts one when `upload` is absent. The call that reads it deletes it. */
  'uploads.write': call(
    { upload: z.uuid().optional(), name: z.string().min(1).max(255), base64: z.base64().max(8_000_000) },
    z.object({ upload: z.uuid() }),
  ),

  'datasets.list': call({}, z.array(datasetSchema)),
  /** Publishes the cases and starts indexing them. A new dataset is history if it has ratings, unless told. */
  'datasets.import': call(
    { inputs: inputsSchema, dataset: datasetNameSchema, isHistory: z.boolean().optional() },
    importSummarySchema,
  ),
  'datasets.addSamples': call({}, datasetSchema),
  'datasets.setHistory': call({ dataset: datasetNameSchema, isHistory: z.boolean() }, nothing),
  /** Refuses a dataset that holds verdicts, unless `discardVerdicts`. */
  'datasets.remove': call({ dataset: datasetNameSchema, discardVerdicts: z.boolean().optional() }, nothing),
  /** Brings the index up to date, going on from wherever it stopped. */
  'index.update': call({}, nothing),

  /** Adds a pasted case, to the dataset Inbox unless another is named. */
  'cases.add': call(
    {
      dataset: datasetNameSchema.optional(),
      code: z.string().optional(),
      description: z.string().optional(),
      language: z.string().max(50).optional(),
      cve: z.string().max(50).optional(),
      file: z.string().max(1000).optional(),
    },
    z.object({ key: caseKeySchema, dataset: z.string() }),
  ),
  'cases.get': call({ key: caseKeySchema }, caseDetailSchema),
  'cases.saveDraft': call({ key: caseKeySchema, note: noteSchema }, nothing),

  /** Only keys, so that a list can hold its order while its rows change. `rank` is by expected score, descending. */
  'queue.keys': call({ ...queueQuery, order: z.enum(['rank', 'added']) }, z.array(caseKeySchema)),
  'queue.rows': call({ keys: z.array(caseKeySchema).max(500) }, z.array(queueRowSchema)),

  /** With a `cvssVector`, the score is computed from it and the band must agree. The note replaces the draft. */
  'verdicts.give': call(
    { key: caseKeySchema, verdict: verdictSchema, note: noteSchema },
    z.object({ uuid: z.string() }),
  ),
  /** Takes back this author's latest verdict that stands, or the one named. Its note becomes the draft again. */
  'verdicts.undo': call(
    { uuid: z.uuid().optional() },
    z.object({ key: caseKeySchema, dataset: z.string() }).nullable(),
  ),

  'methods.list': call({}, z.array(methodSchema)),
  /** Rates a case and stores the answer. The same question on the same history gets the stored one. */
  'assess.case': call(
    { key: caseKeySchema, options: assessOptionsSchema, ticket: ticketSchema.optional() },
    assessmentSchema,
  ),
  /** Rates the open cases of a queue as one run, so that it can be ranked. */
  'assess.queue': call(
    { dataset: queueQuery.dataset, options: assessOptionsSchema },
    z.object({ answered: z.int(), failed: z.int() }),
  ),
  /** Rates the cases of files without storing them. Each answer comes as an event. */
  'assess.inputs': call({ inputs: inputsSchema, options: assessOptionsSchema, ticket: ticketSchema }, nothing),
  /** Has the language model say why, citing precedents as [1], [2]. The reply also streams as `text` events. */
  'assess.rationale': call({ key: caseKeySchema, options: assessOptionsSchema, ticket: ticketSchema }, exchangeSchema),

  'models.list': call(
    {},
    z.object({ models: z.array(modelSchema), recommended: z.array(recommendedModelSchema), roles: modelRolesSchema }),
  ),
  /** Registers a GGUF file where it lies. The first language model becomes the chosen one. */
  'models.add': call({ path: z.string().min(1), name: z.string().trim().min(1).max(100).optional() }, modelSchema),
  /** Downloads from Hugging Face, going on from an earlier attempt. */
  'models.pull': call({ source: z.string().trim().min(1).max(500) }, modelSchema),
  'models.remove': call({ name: z.string() }, nothing),
  /** Gives a role to a model, or to none. A new encoder starts a new index. */
  'models.use': call({ role: modelRolesSchema.keyof(), name: z.string().nullable() }, nothing),
  /** Starts the inference process if it is not running. */
  'inference.status': call({}, inferenceStatusSchema),
  /** Forgets which backends failed, and starts again from the fastest. */
  'inference.reset': call({}, inferenceStatusSchema),

  'train.severity': call(
    { inputs: inputsSchema, output: z.string().min(1), seed: z.int().optional() },
    z.object({ cases: z.int(), skipped: importSummarySchema.shape.skipped, fileBytes: z.int() }),
  ),
};

export type CallName = keyof typeof calls;
export type CallInput<Name extends CallName> = z.infer<(typeof calls)[Name]['input']>;
export type CallOutput<Name extends CallName> = z.infer<(typeof calls)[Name]['output']>;
