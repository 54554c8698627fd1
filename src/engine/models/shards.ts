const SHARD = /-\d{5}-of-(\d{5})\.gguf$/i;

/** A large model comes as `name-00001-of-00003.gguf` and its siblings. Any other file is its own only shard. */
export function shardsOf(path: string): [string, ...string[]] {
  const count = SHARD.exec(path)?.[1];
  if (!Number(count)) return [path];
  const shard = (index: number): string => path.replace(SHARD, `-${String(index + 1).padStart(5, '0')}-of-$1.gguf`);
  return [shard(0), ...Array.from({ length: Number(count) - 1 }, (_, index) => shard(index + 1))];
}

/** A file's name without the shard's number and the extension. */
export const stemOf = (fileName: string): string => fileName.replace(SHARD, '').replace(/\.gguf$/i, '');
