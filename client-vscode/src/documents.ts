/** Read-only documents that the server writes: explanations, and files as they were in a commit. */
import * as vscode from "vscode";
import type { Commit } from "./protocol";
import type { Server } from "./server";

const EXPLANATION = vscode.Uri.from({ scheme: "tacit-why", path: "/Why.md" });

export class Documents implements vscode.Disposable {
  private explanation = "";
  private readonly explained = new vscode.EventEmitter<vscode.Uri>();
  private readonly providers: vscode.Disposable[];

  constructor(private readonly server: Server) {
    this.providers = [
      vscode.workspace.registerTextDocumentContentProvider(EXPLANATION.scheme, {
        onDidChange: this.explained.event,
        provideTextDocumentContent: () => this.explanation,
      }),
      vscode.workspace.registerTextDocumentContentProvider("tacit-blob", {
        provideTextDocumentContent: (uri) => {
          const { root, blob } = JSON.parse(uri.query) as { root: string; blob: string };
          return server.ask("tacit.blobText", root, blob);
        },
      }),
    ];
  }

  async explain(uri: string, other?: string, symbol?: string): Promise<void> {
    this.explanation = await this.server.ask("tacit.explanation", uri, other, symbol);
    this.explained.fire(EXPLANATION);
    await vscode.commands.executeCommand("markdown.showPreviewToSide", EXPLANATION);
  }

  async openCommit(root: string, commit: Commit): Promise<void> {
    const version = (path: string, blob: string) =>
      vscode.Uri.from({ scheme: "tacit-blob", path: `/${path}`, query: JSON.stringify({ root, blob }) });
    const files = (await this.server.ask("tacit.commitFiles", root, commit.sha)).map(({ path, before, after }) => [
      vscode.Uri.joinPath(vscode.Uri.parse(root), path),
      version(path, before),
      version(path, after),
    ]);
    await vscode.commands.executeCommand("vscode.changes", `${commit.sha.slice(0, 8)} ${commit.subject}`, files);
  }

  dispose(): void {
    vscode.Disposable.from(...this.providers).dispose();
  }
}
