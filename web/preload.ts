// Takes the place of Vite's helper around each `import()`, with which a chunk that failed once fails until a reload.

/** A browser remembers each address that failed, so a script that is counted here needs a new one. */
const failures = new Map<string, number>();

function addStyles(file: string): Promise<unknown> {
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: `/${file}` });
  return new Promise((onload, onerror) => document.head.append(Object.assign(link, { onload, onerror })));
}

/**
 * `files` are the chunk's script and then its styles, and none for the `import()` below. Only that script gets a new
 * address, so a lazy chunk may import nothing statically but the entry.
 */
async function preload(load: () => Promise<unknown>, [script, ...files]: string[]): Promise<unknown> {
  if (!script) return load();
  const failed = failures.get(script) ?? 0;
  const loading = failed ? import(/* @vite-ignore */ `/${script}?${failed}`) : load();
  loading.catch(() => failures.set(script, failed + 1));
  await Promise.all([loading, ...files.filter((file) => file.endsWith(".css")).map(addStyles)]);
  return loading;
}

export { preload as __vitePreload };
