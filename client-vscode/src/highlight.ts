/** Lights up one concern's statements in every editor. */
import * as vscode from "vscode";
import { type Server, toLocation } from "./server";

export class Highlight implements vscode.Disposable {
  private readonly style = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.findMatchHighlightBackground"),
    overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.findMatchForeground"),
  });
  private readonly listeners: vscode.Disposable[];
  private chosen: { root: string; concern: number } | undefined;
  private version = "";

  constructor(private readonly server: Server) {
    // A refit can end the concern, and then its highlight goes too.
    const redraw = () => this.draw().catch(() => this.choose(undefined));
    this.listeners = [
      vscode.window.onDidChangeVisibleTextEditors(redraw),
      server.onDidChange(() => {
        const version = server.projects.map((project) => project.concernsVersion).join();
        if (version !== this.version) {
          this.version = version;
          void redraw();
        }
      }),
    ];
  }

  async choose(chosen: { root: string; concern: number } | undefined): Promise<void> {
    this.chosen = chosen;
    await vscode.commands.executeCommand("setContext", "tacit.highlighting", chosen !== undefined);
    await this.draw();
  }

  private async draw(): Promise<void> {
    const chosen = this.chosen;
    const places = chosen ? (await this.server.ask("tacit.listPlaces", chosen.root, chosen.concern)).places : [];
    const locations = places.map((place) => toLocation(place.location));
    for (const editor of chosen === this.chosen ? vscode.window.visibleTextEditors : []) {
      const here = locations.filter(({ uri }) => uri.toString() === editor.document.uri.toString());
      editor.setDecorations(this.style, here);
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.style, ...this.listeners).dispose();
  }
}
