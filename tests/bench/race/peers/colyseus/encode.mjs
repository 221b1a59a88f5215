// What a Colyseus room would send for a list of whole states: the first in full, then its patches.
import { Encoder, MapSchema, Schema, defineTypes } from '@colyseus/schema';

class Thing extends Schema {}
defineTypes(Thing, { x: 'number', y: 'number', hp: 'number' });
class Room extends Schema {}
defineTypes(Room, { things: { map: Thing } });
Encoder.BUFFER_SIZE = 1 << 20;

/** @param {{objects: Record<string, {x: number, y: number, data: {hp: number}}>}[]} states */
export function colyseusBytes(states) {
  const room = new Room();
  room.things = new MapSchema();
  const encoder = new Encoder(room);
  let bytes = 0;
  for (const state of states) {
    for (const [id, { x, y, data }] of Object.entries(state.objects)) {
      if (!room.things.has(id)) room.things.set(id, new Thing());
      Object.assign(room.things.get(id), { x, y, hp: data.hp });
    }
    bytes += (state === states[0] ? encoder.encodeAll() : encoder.encode()).length;
    encoder.discardChanges();
  }
  return bytes;
}
