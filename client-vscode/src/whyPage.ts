/** The Why page: each finding's reasons, commits and places. It follows the change, and runs no script. */
import * as vscode from "vscode";
import type { Location } from "vscode-languageclient";
import { placeName } from "./navigation";
import type { Evidence, Finding, ProjectStatus, Suggestion } from "./protocol";
import type { Server } from "./server";

const VIEW = "tacit.why";
const CHOSEN = "whyFinding";
const OPTIONS = { enableCommandUris: ["tacit.openPlace", "tacit.openCommit"], localResourceRoots: [] };
const HEAD = `<!doctype html>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
  body { line-height: 1.6; max-width: 60em }
  h2 { font-size: 1.2em; margin: 1.4em 0 0 }
  p, ul { margin: 0.5em 0 }
  pre { margin: 0 0 0.4em; font-family: var(--vscode-editor-font-family); white-space: pre-wrap }
  a { text-decoration: none }
  small { color: var(--vscode-descriptionForeground); font-size: inherit; font-weight: normal }
</style>`;

function escape(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function prose(text: string): string {
  return escape(text).replace(/`([^`]+)`/g, "<code>$1</code>");
}

/** VS Code decodes a command's arguments twice, so each percent sign is spelled in JSON. */
function link(label: string, command: string, ...args: unknown[]): string {
  const query = encodeURIComponent(JSON.stringify(args).replaceAll("%", "\\u0025"));
  return `<a href="command:${command}?${escape(query)}">${escape(label)}</a>`;
}

function list(items: string[]): string {
  return items.length ? `<ul>${items.map((item) => `<li>${item}</li>`).join("")}</ul>` : "";
}

function reason(root: string, { text, commits }: Evidence): string {
  const items = commits.map(
    (commit) => `${link(commit.subject, "tacit.openCommit", root, commit)} <small>${commit.day}</small>`,
  );
  return `<p>${prose(text)}</p>${list(items)}`;
}

function place(suggestion: Suggestion): string {
  const { symbol, text, location } = suggestion;
  const within = symbol ? ` <small>in ${escape(symbol)}</small>` : "";
  return `${link(placeName(suggestion), "tacit.openPlace", location)}${within}${text ? `<pre>${escape(text)}</pre>` : ""}`;
}

function section({ root, suggestions }: ProjectStatus, { id, title, strength, source, cause, reasons }: Finding) {
  const edited = (at: Location) => link(`${source}:${at.range.start.line + 1}`, "tacit.openPlace", at);
  return `<h2>${escape(title)} <small>${strength}</small></h2>
    ${reasons.map((each) => reason(root, each)).join("")}
    <p>Since you ${cause ? `changed ${edited(cause)}` : `deleted ${escape(source)}`}, look at:</p>
    ${list(suggestions.filter((each) => each.finding === id).map(place))}`;
}

export class WhyPage implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly server: Server,
    private readonly memory: vscode.Memento,
  ) {
    this.listeners = [
      server.onDidChange(() => this.draw()),
      vscode.window.registerWebviewPanelSerializer(VIEW, {
        deserializeWebviewPanel: async (panel) => this.adopt(panel),
      }),
    ];
  }

  /** The chosen finding comes first. */
  show(finding?: string): void {
    void this.memory.update(CHOSEN, finding);
    if (this.panel) {
      this.panel.reveal();
      this.draw();
    } else {
      this.adopt(vscode.window.createWebviewPanel(VIEW, "Why", vscode.ViewColumn.Beside));
    }
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel?.dispose();
    this.panel = panel;
    panel.webview.options = OPTIONS;
    panel.onDidDispose(() => (this.panel = undefined));
    this.draw();
  }

  private draw(): void {
    if (!this.panel) {
      return;
    }
    const { projects, failure } = this.server;
    const isChosen = ({ finding }: { finding: Finding }) => Number(finding.id === this.memory.get(CHOSEN));
    const sections = projects
      .flatMap((project) => project.findings.map((finding) => ({ project, finding })))
      .sort((first, second) => isChosen(second) - isChosen(first))
      .map(({ project, finding }) => section(project, finding));
    const notes = projects.length
      ? projects.flatMap((project) => project.notes)
      : [failure ?? "No repository is open."];
    this.panel.webview.html = [HEAD, ...sections, ...notes.map((note) => `<p>${prose(note)}</p>`)].join("");
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
  }
}
