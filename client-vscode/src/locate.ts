/** Finds the server: by setting, then on PATH, then where uv and pipx put programs. */
import { execFile } from "node:child_process";
import { constants, promises as fs } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

/** Relative entries of PATH are left out, because they would name programs in whatever folder is open. */
function programFolders(): string[] {
  const { PATH = "", UV_TOOL_BIN_DIR = "", PIPX_BIN_DIR = "", XDG_BIN_HOME = "" } = process.env;
  const installed = [UV_TOOL_BIN_DIR, PIPX_BIN_DIR, XDG_BIN_HOME, path.join(homedir(), ".local", "bin")];
  return [...PATH.split(path.delimiter), ...installed].filter((folder) => path.isAbsolute(folder));
}

export function expandHome(file: string): string {
  return file.replace(/^~(?=[/\\])/, homedir());
}

export async function findProgram(name: string): Promise<string | undefined> {
  const file = process.platform === "win32" && !path.extname(name) ? `${name}.exe` : name;
  for (const folder of programFolders()) {
    const candidate = path.resolve(folder, file);
    try {
      await fs.access(candidate, constants.X_OK);
      if ((await fs.stat(candidate)).isFile()) {
        return candidate;
      }
    } catch {
      continue;
    }
  }
  return undefined;
}

/** The server's path. Throws an error whose message says what is wrong. */
export async function findServer(log: vscode.LogOutputChannel): Promise<string> {
  const setting = vscode.workspace.getConfiguration("tacit").get<string>("server.path");
  const program = await findProgram(expandHome(setting || "tacit"));
  if (!program) {
    throw new Error(setting ? `tacit.server.path names no program: ${setting}` : "Tacit's server is not installed.");
  }
  const { stdout } = await promisify(execFile)(program, ["--version"], { timeout: 30_000 }).catch((error: Error) => {
    log.error(error.message);
    throw new Error(`${program} does not run as Tacit's server. The log has its output.`);
  });
  if (!/^tacit \d/.test(stdout)) {
    throw new Error(`${program} is not Tacit's server.`);
  }
  log.info(`Found ${stdout.trim()} at ${program}, ${setting ? "by tacit.server.path" : "on PATH"}`);
  return program;
}
