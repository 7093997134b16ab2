// One form for each React kit, chosen by the page's query string.
import { Autocomplete, MenuItem, TextField } from '@mui/material';
import * as Radix from '@radix-ui/react-select';
import { createElement as h, useState } from 'react';
import { createRoot } from 'react-dom/client';
import Select from 'react-select';
import AsyncSelect from 'react-select/async';
import Creatable from 'react-select/creatable';

const countries = ['Peru', 'Chad', 'Chile'];
const toppings = ['Egg', 'Leek', 'Ham'];
const asOptions = (labels) => labels.map((label) => ({ label, value: label.toLowerCase() }));
const labelled = (text, id, control) => h('div', null, h('label', { htmlFor: id }, text), control);

const radixSelect = (id, props) => h(Radix.Root, props,
  h(Radix.Trigger, { id }, h(Radix.Value, { placeholder: 'Pick one' })),
  h(Radix.Portal, null, h(Radix.Content, null, h(Radix.Viewport, null, ...countries.map((name) =>
    h(Radix.Item, { value: name.toLowerCase() }, h(Radix.ItemText, null, name)))))));

const form = (state, ...fields) => h('form', { method: 'post', action: '/save' }, ...fields, h('button', null, 'Save'),
  h('input', { type: 'hidden', name: 'state', value: String(state) }));

const kits = {
  Radix() {
    const [origin, setOrigin] = useState('');
    // Outside a form it keeps no native select.
    return h('main', null, labelled('Origin', 'origin', radixSelect('origin', { onValueChange: setOrigin })),
      form(origin, labelled('Country', 'country', radixSelect('country', { name: 'country' }))));
  },
  MUI() {
    const [origin, setOrigin] = useState(null);
    const [chosen, setChosen] = useState(['Ham']);
    const input = (label) => (props) => h(TextField, { ...props, label });
    return form([origin, ...chosen],
      h(TextField, { select: true, label: 'Country', name: 'country', defaultValue: '', fullWidth: true },
        countries.map((name) => h(MenuItem, { key: name, value: name.toLowerCase() }, name))),
      h(TextField, { select: true, label: 'Sides', name: 'sides', defaultValue: ['Ham'], fullWidth: true, SelectProps: { multiple: true } },
        toppings.map((name) => h(MenuItem, { key: name, value: name }, name))),
      h(Autocomplete, { options: countries, value: origin, onChange: (event, value) => setOrigin(value), renderInput: input('Origin') }),
      h(Autocomplete, { multiple: true, options: toppings, value: chosen, onChange: (event, value) => setChosen(value), renderInput: input('Toppings') }));
  },
  ReactSelect() {
    const loadOptions = (text) => fetch('/customers?q=' + text).then((reply) => reply.json())
      .then(({ results }) => results.map(({ id, text: label }) => ({ value: id, label })));
    const field = (Kind, label, props) => labelled(label, label, h(Kind, { inputId: label, name: label.toLowerCase(), ...props }));
    return form('',
      field(Select, 'Country', { options: asOptions(countries) }),
      field(Select, 'Origin', { options: asOptions(countries), isSearchable: false }),
      field(Select, 'Toppings', { options: asOptions(toppings), isMulti: true }),
      field(AsyncSelect, 'Customer', { loadOptions }),
      field(Creatable, 'Tags', { isMulti: true, defaultValue: asOptions(['Old']) }));
  },
};

createRoot(document.getElementById('app')).render(h(kits[location.search.slice(1)]));
