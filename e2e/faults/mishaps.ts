import { setTimeout as sleep } from 'node:timers/promises';
import type { Fault, ProxiedRequest } from '@davit/testbed';

/** A change makes at least this many writes, so a fault that waits for one of them is sure to strike. */
const FEWEST_WRITES = 12;
/** One request in this many goes wrong on a bad network. */
const ODDS = 8;

const NETWORK_FAULTS: Record<string, (request: ProxiedRequest, dice) => Fault | Promise<undefined> | undefined> = {
  'dropped before': () => ({ drop: 'before' }),
  'dropped after': () => ({ drop: 'after' }),
  delayed: (_, dice) => sleep(dice.below(1500), undefined),
  'answered late': (_, dice) => ({ holdAnswer: () => sleep(dice.below(1500)) }),
  429: () => ({ status: 429, message: 'Too many requests, please try again later.' }),
  500: () => ({ status: 500, message: 'etcdserver: leader changed' }),
  410: ({ query }) =>
    query.has('watch') || query.has('limit') ? { status: 410, message: 'too old resource version' } : undefined,
};

function atRandomWrite({ proxy, dice }, strike: () => Fault | Promise<undefined>) {
  let left = 1 + dice.below(FEWEST_WRITES);
  proxy.intercept = ({ isWrite }) => (isWrite && --left === 0 ? strike() : undefined);
}

/** Each runs a command under one kind of trouble. It resolves with how the commands ended that had to succeed. */
export const MISHAPS = {
  async network({ proxy, dice, davit, note }, args) {
    proxy.intercept = (request) => {
      if (dice.below(ODDS) > 0) return undefined;
      const [name, make] = dice.pick(Object.entries(NETWORK_FAULTS));
      const fault = make(request, dice);
      if (fault) note(name);
      return fault;
    };
    return [await davit.run(args)];
  },

  async kill(lane, args) {
    const { child, ended } = lane.davit.start(args);
    const drop = lane.dice.pick(['before', 'after']);
    atRandomWrite(lane, () => ({ drop, onDrop: () => child.kill('SIGKILL') && lane.note(`killed ${drop} a write`) }));
    await ended;
    return [];
  },

  /** The second starts while the first is at work. Either may lose, and must then say so. */
  async competition(lane, args) {
    let second: Promise<unknown> | undefined;
    const other = lane.anyChange();
    const holds = lane.dice.pick([false, true]);
    atRandomWrite(lane, async () => {
      lane.note('a second Davit');
      second = lane.davit.run(other.args);
      if (holds) await Promise.race([second, sleep(3000)]);
      return undefined;
    });
    const ends = [await lane.davit.run(args), await second];
    return ends.filter((end) => end && !/Superseded|is blocked|has changed since/.test(end.stderr));
  },

  /** On this machine no file can grow, and for some writes etcd has no room either. */
  async 'full disk'(lane, args) {
    const marking = await lane.davit.runWithFullDisk(['clusters', 'mark', 'proxied', 'protected']);
    if (marking.status === 0) throw new Error('A mark that cannot be saved was reported as saved.');
    const from = lane.dice.below(FEWEST_WRITES);
    let writes = 0;
    lane.proxy.intercept = ({ isWrite }) => {
      if (!isWrite || ++writes <= from || writes > from + 6) return undefined;
      lane.note('etcd full');
      return { status: 500, message: 'etcdserver: mvcc: database space exceeded' };
    };
    return [await lane.davit.runWithFullDisk(args)];
  },

  /** The lanes meet, each at a write of its own, and one restart strikes them all. */
  async restart(lane, args) {
    atRandomWrite(lane, () => lane.meetForRestart().then(() => void lane.note('API server restarted')));
    const end = await lane.davit.run(args);
    await lane.meetForRestart();
    return [end];
  },
};
