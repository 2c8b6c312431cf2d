import { Check, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Menu, MenuItem, MenuTrigger, Popover, Text } from 'react-aria-components';

interface ChoiceMenuProps<Id extends string> {
  choices: readonly { id: Id; label: string; icon: LucideIcon; description?: string }[];
  chosen: Id;
  onChoose: (id: Id) => void;
  placement?: 'bottom start' | 'bottom end';
  /** The trigger: a react-aria `Button`. */
  children: ReactNode;
}

export function ChoiceMenu<Id extends string>(props: ChoiceMenuProps<Id>) {
  const { choices, chosen, onChoose, placement = 'bottom end', children } = props;
  return (
    <MenuTrigger>
      {children}
      <Popover placement={placement} className="card max-w-[min(24rem,92vw)] min-w-44 overflow-auto shadow-xl">
        <Menu selectionMode="single" selectedKeys={[chosen]} className="p-1 outline-none">
          {choices.map(({ id, label, icon: Icon, description }) => (
            <MenuItem key={id} id={id} textValue={label} onAction={() => onChoose(id)} className="menu-item">
              <Icon className="text-muted" />
              <span className="flex min-w-0 grow flex-col">
                <Text slot="label" className="wrap-anywhere">
                  {label}
                </Text>
                {description && (
                  <Text slot="description" className="text-xs text-muted">
                    {description}
                  </Text>
                )}
              </span>
              <Check className={id === chosen ? 'text-accent' : 'invisible'} />
            </MenuItem>
          ))}
        </Menu>
      </Popover>
    </MenuTrigger>
  );
}
