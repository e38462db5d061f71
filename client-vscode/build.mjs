// Bundles the extension, with the server's source beside it so that installing the server takes one click.
import { buildSync } from "esbuild";
import { cpSync, rmSync } from "node:fs";

rmSync("dist", { recursive: true, force: true });
buildSync({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  format: "cjs",
  external: ["vscode"],
});
for (const name of ["pyproject.toml", "README.md", "server"]) {
  cpSync(`../${name}`, `dist/server/${name}`, { recursive: true, filter: (file) => !file.endsWith("__pycache__") });
}
