import { join } from "node:path";
import { compression } from "vite-plugin-compression2";
import { defineConfig } from "vitest/config";
import { CHUNK_ENDING, CURRENT_PI, ROOT, RUNS_CURRENT_PI } from "./scripts/setup.mjs";

const DIAGRAM_LIBRARY = /mermaid\.tiny-[\w-]+\.js$/;

/** Test files share a process, which saves loading Pi again for each. So a test must undo what it changes globally. */
const common = { testTimeout: 120_000, setupFiles: ["scripts/property-runs.ts"], isolate: false, unstubEnvs: true };
const unitTests = {
  root: ROOT,
  test: { name: "unit", include: ["{shared,server,extension,web,scripts,e2e}/**/*.test.ts"], ...common },
};

/** The two Pi lines measure and wrap text differently, so the wizard's layout is tested against each. */
const wizardOnCurrentPi = {
  root: ROOT,
  resolve: {
    alias: ["pi-tui", "pi-coding-agent"].map((name) => ({
      find: `@mariozechner/${name}`,
      replacement: join(CURRENT_PI, "node_modules", "@earendil-works", name, "dist", "index.js"),
    })),
  },
  test: { name: "current", include: ["extension/pi/terminal/{kit,wizard}/*.test.ts"], ...common },
};

export default defineConfig({
  root: "web",
  // A forward can put the page under a path.
  base: "./",
  // Vitest would otherwise keep its cache in `web`, among the sources.
  cacheDir: join(ROOT, "node_modules", ".vite"),
  plugins: [
    compression({
      algorithms: ["brotliCompress", "gzip"],
      exclude: [DIAGRAM_LIBRARY, /^[\w.-]+\.js$/, /\.md$/],
    }),
    // Brotli would take longer over this file than the rest of the build does.
    compression({ algorithms: ["gzip"], include: DIAGRAM_LIBRARY, deleteOriginalAssets: true }),
  ],
  environments: {
    client: {
      build: {
        outDir: "../dist/page",
        // The polyfill would be a further request, for the page and the sandbox both.
        modulePreload: { polyfill: false },
        rolldownOptions: {
          input: { index: join(ROOT, "web", "index.html"), sandbox: join(ROOT, "web", "sandbox", "index.html") },
        },
      },
    },
    ssr: {
      // With its libraries, since the server's process has no Pi to give it typebox. It also starts sooner so, and an
      // install keeps one file of fastify in place of 14 MB.
      // The command's own libraries are installed with the package anyway, and `open` needs the files beside it.
      resolve: { noExternal: true, external: ["open", "which", "jschardet", "iconv-lite", "jsonc-parser"] },
      build: {
        outDir: "../dist/server",
        // The build script removes this version's chunks, and leaves those that a running program may still load.
        emptyOutDir: false,
        // The polyfill would be a further request, for the page and the sandbox both.
        modulePreload: { polyfill: false },
        rolldownOptions: {
          input: ["server/process/main.ts", "extension/core/herdr/close-tab.ts", "extension/cli.ts"].map((path) =>
            join(ROOT, path),
          ),
          // Beside the entries, since `server/build.ts` finds the package from its own place.
          output: { chunkFileNames: `[name]-[hash]${CHUNK_ENDING}` },
        },
      },
    },
  },
  build: { emptyOutDir: true, reportCompressedSize: false, license: { fileName: "LICENSES.md" } },
  test: { maxWorkers: "100%", projects: [unitTests, ...(RUNS_CURRENT_PI ? [wizardOnCurrentPi] : [])] },
});
