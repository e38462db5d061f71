/** The one server process, which serves every folder of the window. */
import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient, State } from "vscode-languageclient/node";
import type { LanguageClientOptions, Location, StaticFeature } from "vscode-languageclient/node";
import { findServer } from "./locate";
import type { Commands, Done, ProjectStatus } from "./protocol";
import { literal } from "./tree";

const CLIENT_SETTINGS = ["server", "trace"];

/** Only what the user has set: a default must not override the repository's tacit.toml. */
function chosenSettings(scope: string | undefined): Record<string, unknown> {
  const settings = vscode.workspace.getConfiguration("tacit", scope ? vscode.Uri.parse(scope) : undefined);
  const isChosen = (name: string) => {
    const found = settings.inspect(name);
    return (found?.workspaceFolderValue ?? found?.workspaceValue ?? found?.globalValue) !== undefined;
  };
  const names = Object.keys(settings).filter((name) => !CLIENT_SETTINGS.includes(name) && isChosen(name));
  return Object.fromEntries(names.map((name) => [name, settings.get(name)]));
}

const ownNotifications: StaticFeature = {
  fillClientCapabilities: (capabilities) => (capabilities.experimental = { tacitStatus: true, tacitUndo: true }),
  initialize: () => {},
  getState: () => ({ kind: "static" }),
  clear: () => {},
};

export function toLocation({ uri, range: { start, end } }: Location): vscode.Location {
  const range = new vscode.Range(start.line, start.character, end.line, end.character);
  return new vscode.Location(vscode.Uri.parse(uri), range);
}

export class Server {
  projects: ProjectStatus[] = [];
  /** Why the server is not running. */
  failure: string | undefined;
  /** Server commands that VS Code can show better than standard LSP can. */
  readonly nativeCommands = new Map<string, (...args: never[]) => Promise<void>>();
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly done = new vscode.EventEmitter<Done>();
  readonly onDidDecide = this.done.event;
  private client: LanguageClient | undefined;
  private restarts = Promise.resolve();
  private restartIsQueued = false;

  constructor(private readonly log: vscode.LogOutputChannel) {}

  /** Requests made during one restart collapse into one more. */
  restart(): Promise<void> {
    if (!this.restartIsQueued) {
      this.restartIsQueued = true;
      this.restarts = this.restarts.then(async () => {
        this.restartIsQueued = false;
        await this.stop();
        await this.start().catch((error: Error) => {
          this.log.error(error.message);
          this.update([], error.message);
        });
      });
    }
    return this.restarts;
  }

  /** Restarts wait for `work`, during which the server's files are not in use. */
  whileStopped(work: () => Promise<void>): Promise<void> {
    const finished = this.restarts.then(() => this.stop()).then(work);
    this.restarts = finished.catch(() => {});
    return finished;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error: Error) => this.log.warn(error.message));
  }

  async ask<Name extends keyof Commands>(command: Name, ...args: Commands[Name][0]): Promise<Commands[Name][1]> {
    await this.restarts;
    if (!this.client || this.failure) {
      throw new Error(this.failure ?? "Tacit's server is not running.");
    }
    return this.client.sendRequest(ExecuteCommandRequest.type, { command, arguments: args });
  }

  /** Shows what goes wrong in one sentence. */
  async reporting<Result>(action: () => Result | Promise<Result>): Promise<Result | undefined> {
    try {
      return await action();
    } catch (error) {
      this.log.error((error as Error).message);
      void vscode.window.showErrorMessage(literal(`Tacit: ${(error as Error).message}`));
      return undefined;
    }
  }

  private sender(command: string): (...args: never[]) => Promise<unknown> {
    return (...args) => this.ask(command as keyof Commands, ...(args as never as [string]));
  }

  private async start(): Promise<void> {
    const options: LanguageClientOptions = {
      documentSelector: [{ scheme: "file" }],
      outputChannel: this.log,
      synchronize: { configurationSection: "tacit" },
      middleware: {
        workspace: { configuration: ({ items }) => items.map((item) => chosenSettings(item.scopeUri)) },
        // A refusal, such as of an edit to changed text, is no crash to be reported with a code and a stack.
        executeCommand: (command, args) =>
          this.reporting(() => (this.nativeCommands.get(command) ?? this.sender(command))(...(args as never[]))),
      },
    };
    const program = { command: await findServer(this.log), args: ["serve"] };
    const client = new LanguageClient("tacit", "Tacit", program, options);
    client.registerFeature(ownNotifications);
    client.onNotification("tacit/status", (status: { projects: ProjectStatus[] }) => this.update(status.projects));
    client.onNotification("tacit/done", (done: Done) => this.done.fire(done));
    client.onDidChangeState(({ newState }) => {
      const crashed = newState === State.Stopped && this.client === client;
      this.update([], crashed ? "Tacit's server has stopped." : undefined);
    });
    this.client = client;
    await client.start();
  }

  private update(projects: ProjectStatus[], failure?: string): void {
    this.projects = projects;
    this.failure = failure;
    this.changed.fire();
  }
}
