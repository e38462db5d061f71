/** Past commits, as diffs. */
import * as vscode from "vscode";
import type { Commit } from "./protocol";
import type { Server } from "./server";

const SCHEME = "tacit-blob";

export function provideBlobs(server: Server): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => {
      const { root, blob } = JSON.parse(uri.query) as { root: string; blob: string };
      return server.ask("tacit.blobText", root, blob);
    },
  });
}

export async function openCommit(server: Server, root: string, commit: Commit): Promise<void> {
  const version = (path: string, blob: string) =>
    vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query: JSON.stringify({ root, blob }) });
  const files = (await server.ask("tacit.commitFiles", root, commit.sha)).map(({ path, before, after }) => [
    vscode.Uri.joinPath(vscode.Uri.parse(root), path),
    version(path, before),
    version(path, after),
  ]);
  await vscode.commands.executeCommand("vscode.changes", `${commit.sha.slice(0, 8)} ${commit.subject}`, files);
}
