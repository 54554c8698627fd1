import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { posix } from 'node:path';

/** The text of a file under /proc or /sys, which is empty where there is none. */
type ReadFile = (path: string) => string;

const readSystemFile: ReadFile = (path) => {
  try {
    return readFileSync(path, 'utf8').trim();
  } catch {
    return '';
  }
};

const withAncestors = (path: string): string[] =>
  path === '/' ? [path] : [path, ...withAncestors(posix.dirname(path))];

/** Node 20 knows the affinity mask but not a container's quota, which any ancestor of the cgroup may set. */
function quotaCores(read: ReadFile): number {
  const quotas = [...read('/proc/self/cgroup').matchAll(/^\d+:(.*?):(\/.*)$/gm)].flatMap(([, controllers, group]) =>
    withAncestors(group!).map((path) => {
      const version1 = (file: string): string => read(posix.join('/sys/fs/cgroup/cpu', path, file));
      if (controllers === '') return read(posix.join('/sys/fs/cgroup', path, 'cpu.max')).split(' ');
      return controllers!.split(',').includes('cpu') ? ['cpu.cfs_quota_us', 'cpu.cfs_period_us'].map(version1) : [];
    }),
  );
  // No quota reads as `max` or -1.
  const cores = quotas.map(([quota, period]) => Number(quota) / Number(period)).filter((share) => share > 0);
  return Math.max(1, Math.floor(Math.min(...cores)));
}

/** `0-2,8` is 0, 1, 2 and 8. */
const parseCpuList = (list: string): number[] =>
  [...list.matchAll(/(\d+)(?:-(\d+))?/g)].flatMap(([, first, last = first]) =>
    Array.from({ length: Number(last) - Number(first) + 1 }, (_, i) => Number(first) + i),
  );

/** How many threads this process can run at once. */
export const availableCores = (): number => Math.min(availableParallelism(), quotaCores(readSystemFile));

/** The same, counting the hyperthreads of a core once where the system tells which they are. */
export function physicalCores(read = readSystemFile): number {
  const allowed = parseCpuList(/^Cpus_allowed_list:(.*)$/m.exec(read('/proc/self/status'))?.[1] ?? '');
  const cores = new Set(allowed.map((cpu) => read(`/sys/devices/system/cpu/cpu${cpu}/topology/thread_siblings_list`)));
  cores.delete('');
  return Math.min(cores.size || availableParallelism(), quotaCores(read));
}
