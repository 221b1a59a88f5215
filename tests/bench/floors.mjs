// The least CPU time that a workload could take here, and where its time goes.
import { withDaemon } from '../e2e/support/daemon.mjs';
import { cpuMs, drain } from './probes.mjs';
import { openConnection } from './race/client.mjs';
import { DOCUMENTS, STRIDES } from './race/workloads.mjs';

const FRAMES = 100, SENDS = 2000, CONNECTIONS = 4, SAMPLED_SIDE = 128;
const STAGES = ['simulate', 'render', 'encode'];

/** The steps that a Julia set takes, from a sample of its pixels. */
function fractalSteps({ width, height, left, spanX, top, spanY, cRe, cIm, maxIterations }) {
  let steps = 0;
  for (let i = 0; i < SAMPLED_SIDE ** 2; i++) {
    let x = left + (((i % SAMPLED_SIDE) + 0.5) * spanX) / SAMPLED_SIDE;
    let y = top + ((Math.floor(i / SAMPLED_SIDE) + 0.5) * spanY) / SAMPLED_SIDE;
    for (let n = 0; x * x + y * y < 4 && n < maxIterations; n++, steps++) {
      const next = x * x - y * y + cRe;
      y = 2 * x * y + cIm;
      x = next;
    }
  }
  return (steps * width * height) / SAMPLED_SIDE ** 2;
}

/** CPU ms to answer with a frame that is in the cache, under the race's load. */
async function sendMs(daemon, route) {
  const server = { name: 'flipbook', port: daemon.port };
  const connections = await Promise.all(Array.from({ length: CONNECTIONS }, () => openConnection(server)));
  const before = cpuMs(daemon);
  await Promise.all(connections.map(async (connection) => {
    for (let i = 0; i < SENDS / CONNECTIONS; i++) await connection.send(route);
  }));
  const spent = cpuMs(daemon) - before;
  connections.forEach((connection) => connection.close());
  return spent / SENDS;
}

const pictureFloor = (workload, ns) => withDaemon(['--threads', 1], async (daemon) => {
  const path = await daemon.store(DOCUMENTS[workload]()), stride = STRIDES[workload] ?? 1;
  const mean = { simulate: 0, render: 0, encode: 0, bytes: 0, steps: 0 };
  let route = `${path}/frame?tick=1000`;
  await drain(daemon, route);
  for (let i = 1; i <= FRAMES; i++) {
    const tick = 1000 + i * stride, headers = await drain(daemon, (route = `${path}/frame?tick=${tick}`));
    for (const stage of STAGES) mean[stage] += new RegExp(`${stage};dur=([\\d.]+)`).exec(headers['server-timing'])[1] / FRAMES;
    mean.bytes += headers['content-length'] / FRAMES;
    if (workload in STRIDES) mean.steps += fractalSteps((await daemon.json(`${path}/state?tick=${tick}`)).objects.julia) / FRAMES;
  }
  const send = await sendMs(daemon, route);
  return { ...mean, send, floor: send + (mean.steps * ns.escape_inside + mean.bytes * ns.png_put_words) / 1e6 };
});

/** `ns` has the microbenchmarks' figures, by name. All times are in ms. */
export async function floorOf(workload, ns) {
  if (workload !== 'bodies') return pictureFloor(workload, ns);
  return { floor: (DOCUMENTS.bodies().objects.filter(({ body }) => body).length * ns.floor_move_body) / 1e6 };
}
