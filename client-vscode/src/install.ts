/** Installs the server with uv or pipx. */
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { expandHome, findProgram } from "./locate";

const INSTALLERS = { uv: ["tool", "install", "--force"], pipx: ["install", "--force"] };

/** The setting, or else the server's source as it was packaged with this extension. */
function chooseSource(context: vscode.ExtensionContext): string {
  const setting = vscode.workspace.getConfiguration("tacit").get<string>("server.source");
  const source = setting ? expandHome(setting) : context.asAbsolutePath(path.join("dist", "server"));
  // A bare name would be looked up on PyPI, where it is not ours.
  if (!path.isAbsolute(source) && !/^(git\+\w+|https|file):\/\//.test(source)) {
    throw new Error("tacit.server.source must be a full path or a URL: Tacit is not on PyPI.");
  }
  return source;
}

export async function installServer(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): Promise<void> {
  const source = chooseSource(context);
  for (const [name, words] of Object.entries(INSTALLERS)) {
    const installer = await findProgram(name);
    if (installer) {
      log.info(`Running ${installer} ${words.join(" ")} ${source}`);
      const options = { location: vscode.ProgressLocation.Notification, title: `Installing Tacit with ${name}` };
      // Not in the workspace, whose uv.toml could name another index.
      const run = () => promisify(execFile)(installer, [...words, source], { cwd: homedir() });
      const { stdout, stderr } = await vscode.window.withProgress(options, run).then(undefined, (error: Error) => {
        log.error(error.message);
        throw new Error(`${name} could not install the server. The log has its output.`);
      });
      log.info(stdout + stderr);
      return;
    }
  }
  throw new Error("Installing Tacit needs uv or pipx, and neither is on PATH.");
}
