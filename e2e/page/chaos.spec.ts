// One tab that nobody touches, while everything that can happen to the server and the agents does.
import { rmSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import fc from "fast-check";
import { askIn, kill, laterBuild, liveServer, rows } from "../support/agents.ts";
import { LINK, until } from "../support/host.ts";
import { startRpc } from "../support/rpc.ts";
import { linkToAll } from "../support/socket.ts";
import { button, expect, one, test, visit } from "../support/test.ts";

const SEED = Number(process.env.CHAOS_SEED ?? 25);

test(`after chaos ${SEED}, the tab lists exactly the asks that wait, and each answer reaches its agent`, async ({
  host,
  page,
}) => {
  test.skip(process.platform === "win32", "Windows has no signals.");
  test.setTimeout(300_000);
  let asked = 0;
  const nextQuestion = (project: string) => `Question ${++asked} of ${project}?`;
  async function start(project: string, launch = {}) {
    const question = nextQuestion(project);
    return { project, launch, question, ...(await askIn(host, project, one({ question }), launch)) };
  }
  // The tab's link is that of an agent which is gone before the chaos starts.
  const first = await start("first");
  const agents = await Promise.all(["shop", "blog", "wiki"].map((project) => start(project)));
  await visit(page, linkToAll(host, first.link));
  let reloads = 0;
  page.on("load", () => reloads++);
  await first.pi.answer("done");
  await first.pi.idle();
  first.pi.child.stdin.end();

  async function answerInTerminal({ pi, question }) {
    const { id } = await until(() => pi.dialogs().findLast(({ title }) => title.includes(question)), question);
    const ends = () => pi.records.filter(({ type }) => type === "agent_end").length;
    const before = ends();
    pi.send({ type: "extension_ui_response", id, value: "in the terminal" });
    await until(() => ends() > before, "the turn to end");
  }
  function askAgain(agent) {
    agent.question = nextQuestion(agent.project);
    agent.pi.askAs(one({ question: agent.question }));
  }
  async function whileStopped(pid: number, meanwhile: () => Promise<unknown>) {
    process.kill(pid, "SIGSTOP");
    await meanwhile().finally(() => process.kill(pid, "SIGCONT"));
  }
  const hasAsked = ({ pi, question }) =>
    until(() => pi.dialogs().some(({ title }) => title.includes(question)), question);
  const resume = (signal) => async (_, agent) => {
    await hasAsked(agent);
    await kill(agent.pi.child.pid, signal);
    agent.pi = startRpc(host, { ...agent.launch, project: agent.project, args: ["-c"] });
    await hasAsked(agent);
  };

  const events = {
    ...Object.fromEntries(
      ["SIGKILL", "SIGTERM", "SIGINT", "SIGHUP", "SIGQUIT", "SIGUSR2"].map((signal) => [
        `${signal} to the server`,
        ({ pid }) => kill(pid, signal),
      ]),
    ),
    "the server is stopped while an agent asks": async ({ pid }, agent) => {
      await whileStopped(pid, async () => {
        await answerInTerminal(agent);
        askAgain(agent);
        agents.push(await startWithoutLink("late"));
        // The outage is the input: longer than a page or an agent would wait for any reply.
        await pause(11_000);
      });
      await agents.at(-1).pi.link();
      expect((await liveServer(host)).pid).toBe(pid);
    },
    "its file is deleted": async ({ file, pid }) => {
      rmSync(file);
      expect((await liveServer(host)).pid).toBe(pid);
    },
    "its file is deleted and it is killed": ({ file, pid }) => {
      rmSync(file);
      return kill(pid);
    },
    "an ask is answered as the server dies": async ({ pid }, agent) => {
      await kill(pid);
      await answerInTerminal(agent);
      askAgain(agent);
    },
    "an agent is killed and resumed": resume("SIGKILL"),
    "an agent is terminated and resumed": resume("SIGTERM"),
    "the server is killed while an agent is suspended": ({ pid }, agent) =>
      whileStopped(agent.pi.child.pid, () => kill(pid).then(() => liveServer(host))),
    "a later build takes over": async () => {
      agents.push(await start("updated", { extensions: [laterBuild(host)] }));
      // The old server is not replaced yet, since asks still wait.
      expect(reloads).toBe(0);
      for (const agent of agents) await answerInTerminal(agent);
      await until(() => reloads > 0, "the tab to reload");
      for (const agent of agents) askAgain(agent);
    },
  };
  async function startWithoutLink(project: string) {
    const agent = { project, launch: {}, question: nextQuestion(project), pi: startRpc(host, { project }) };
    agent.pi.askAs(one({ question: agent.question }));
    await hasAsked(agent);
    return agent;
  }

  const names = Object.keys(events);
  const plan = fc.tuple(
    fc.shuffledSubarray(names, { minLength: names.length }),
    fc.array(fc.nat(), { minLength: names.length, maxLength: names.length }),
  );
  const [[order, victims]] = fc.sample(plan, { seed: SEED, numRuns: 1, unbiased: true });
  for (const [at, name] of order.entries())
    await test.step(name, async () => events[name](await liveServer(host), agents[victims[at] % agents.length]));

  const listed = async () => (await rows(page).locator(".asked").allTextContents()).sort();
  await expect.poll(listed).toEqual(agents.map(({ question }) => question).sort());
  await expect(rows(page).filter({ hasText: "Agent gone" })).toHaveCount(0);
  await expect(page.getByRole("alert")).toHaveCount(0);
  const ports = agents.flatMap(({ pi }) => pi.notices().join().match(LINK) ?? []).map((link) => new URL(link).port);
  expect(new Set(ports)).toEqual(new Set([new URL(first.link).port]));
  for (const { question, project } of agents) {
    await rows(page).getByRole("button", { name: question }).click();
    await page.getByRole("textbox", { name: question }).fill(`For ${project} alone`);
    await button(page, "Send").click();
    const heard = () => host.requests.map(({ messages }) => JSON.stringify(messages));
    const conversation = await until(() => heard().find((text) => text.includes(`For ${project} alone`)), project);
    expect(new Set(conversation.match(/(?<=Question \d+ of )\w+/g))).toEqual(new Set([project]));
  }
  await expect(rows(page)).toHaveCount(0);
  expect(reloads).toBe(1);
});
