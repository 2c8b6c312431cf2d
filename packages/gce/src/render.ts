import { prefixOf } from './names.ts';
import { propertiesOf, requestBody } from './properties.ts';
import type { Input } from './schema.ts';
import { terraformResource } from './terraform.ts';

/** Each template as both targets get it. The time in the REST name is chosen only when it is created. */
export function renderTemplates(input: Input): { name: string; rest: string; terraform: string }[] {
  return input.templates.map((template) => ({
    name: template.name,
    rest: JSON.stringify(requestBody(`${prefixOf(template)}-TIME`, propertiesOf(template, input)), null, 2),
    terraform: terraformResource(template, input).text,
  }));
}
