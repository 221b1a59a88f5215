// Writes the libraries' types into the project. scripts/generate-types runs it.
import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {PROJECT, withDaemon} from '../../tests/e2e/support/daemon.mjs';
import {generate} from './generate.mjs';

const schema = await withDaemon([], (daemon) => daemon.json('/v1/schema.json'));
for (const [path, text] of Object.entries(generate(schema))) writeFileSync(join(PROJECT, path), text);
