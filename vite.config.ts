import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Plugin } from "vite";
import { compression } from "vite-plugin-compression2";
import { defineConfig } from "vitest/config";
import { CURRENT_PI, ROOT, RUNS_CURRENT_PI } from "./scripts/setup.mjs";

const DIAGRAM_LIBRARY = /mermaid\.tiny-[\w-]+\.js$/;

const testTimeout = 120_000;
const unitTests = {
  root: ROOT,
  test: { name: "unit", include: ["{shared,server,extension,web}/**/*.test.ts"], testTimeout },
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
  test: { name: "current", include: ["extension/pi/terminal/{kit,wizard}/*.test.ts"], testTimeout },
};

/** Their builds for browsers are ES5, and larger. */
const SIGNALS = ["signals", "signals-core"].map((name) => ({
  find: new RegExp(`^@preact/${name}$`),
  replacement: fileURLToPath(import.meta.resolve(`@preact/${name}`)),
}));

const ownPreload: Plugin = {
  name: "own-preload",
  enforce: "pre",
  resolveId: (id) => (id === "\0vite/preload-helper.js" ? join(ROOT, "web", "preload.ts") : null),
};

export default defineConfig({
  root: "web",
  resolve: { alias: SIGNALS },
  // Passes children as arguments, which is shorter than as a property.
  oxc: {
    jsx: { runtime: "classic", pragma: "_h", pragmaFrag: "_Fragment" },
  },
  plugins: [
    ownPreload,
    compression({
      algorithms: ["brotliCompress", "gzip"],
      exclude: [DIAGRAM_LIBRARY, /^(main|close-tab)\.js$/, /\.md$/],
    }),
    // Brotli would take longer over this file than the rest of the build does.
    compression({ algorithms: ["gzip"], include: DIAGRAM_LIBRARY, deleteOriginalAssets: true }),
  ],
  environments: {
    client: {
      build: {
        outDir: "../dist/page",
        // So that `web/preload.ts` is told each lazy chunk's script.
        modulePreload: { polyfill: false },
        rolldownOptions: {
          transform: { inject: { _h: ["preact", "h"], _Fragment: ["preact", "Fragment"] } },
          input: { index: join(ROOT, "web", "index.html"), sandbox: join(ROOT, "web", "sandbox", "index.html") },
        },
      },
    },
    ssr: {
      // With its libraries, since the server's process has no Pi to give it typebox. It also starts sooner so, and an
      // install keeps one file of fastify in place of 14 MB.
      resolve: { noExternal: true },
      build: {
        outDir: "../dist/server",
        rolldownOptions: {
          input: [join(ROOT, "server", "process", "main.ts"), join(ROOT, "extension", "core", "herdr", "close-tab.ts")],
        },
      },
    },
  },
  build: { emptyOutDir: true, reportCompressedSize: false, license: { fileName: "LICENSES.md" } },
  test: { projects: [unitTests, ...(RUNS_CURRENT_PI ? [wizardOnCurrentPi] : [])] },
});
