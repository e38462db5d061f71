/** The one server process, which serves every folder of the window. */
import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient, State } from "vscode-languageclient/node";
import type { LanguageClientOptions, Location, StaticFeature } from "vscode-languageclient/node";
import { findServer } from "./locate";
import type { Commands, ProjectStatus } from "./protocol";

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

const wantsStatus: StaticFeature = {
  fillClientCapabilities: (capabilities) => (capabilities.experimental = { tacitStatus: true }),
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

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error: Error) => this.log.warn(error.message));
  }

  async ask<Name extends keyof Commands>(command: Name, ...args: Commands[Name][0]): Promise<Commands[Name][1]> {
    await this.restarts;
    if (!this.client || this.failure) {
      throw new Error(this.failure);
    }
    return this.client.sendRequest(ExecuteCommandRequest.type, { command, arguments: args });
  }

  private async start(): Promise<void> {
    const options: LanguageClientOptions = {
      documentSelector: [{ scheme: "file" }],
      outputChannel: this.log,
      synchronize: { configurationSection: "tacit" },
      middleware: {
        workspace: { configuration: ({ items }) => items.map((item) => chosenSettings(item.scopeUri)) },
        executeCommand: (command, args, next) =>
          this.nativeCommands.get(command)?.(...(args as never[])) ?? next(command, args),
      },
    };
    const program = { command: await findServer(this.log), args: ["serve"] };
    const client = new LanguageClient("tacit", "Tacit", program, options);
    client.registerFeature(wantsStatus);
    client.onNotification("tacit/status", (status: { projects: ProjectStatus[] }) => this.update(status.projects));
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
