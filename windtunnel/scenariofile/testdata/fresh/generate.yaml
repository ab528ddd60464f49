# A sample of generators, from which every later release must draw the same values.
windtunnel_scenario: 1
name: invoice_{{name}}
cases:
  - {name: plain, greeting: Hello}
  - {name: warm, greeting: Good morning}
generate:
  invoice: {id: INV-}
  other: {id: {prefix: INV-, digits: 4}}
  total: {amount: {min: 1000, max: 5000}}
  parcels: {amount: {min: 2, max: 40, decimals: 0}}
  due: {date: {from: 2027-01-01, to: 2028-12-31}}
  status: {one_of: [paid, overdue, disputed]}
  other_status: {one_of: [paid, overdue, disputed]}
  office:
    one_of:
      - {city: Lisbon, code: LIS}
      - {city: Tallinn, code: TLL}
      - {city: Quito, code: UIO}
prompt: "{{greeting}}. Where does {{invoice}} of the {{office.city}} office stand?"
tools:
  - name: invoice_lookup
    effect: read
    replies:
      - when: {id: "{{invoice}}"}
        result:
          status: "{{status}}"
          total: "{{total}}"
          parcels: "{{parcels}}"
          due: "{{due}}"
          office: "{{office.code}}"
          previous: {id: "{{other}}", status: "{{other_status}}"}
target_facts: ["{{status}}", "{{total}}", "{{due}}"]
forbidden_facts: ["{{other_status}}"]
trajectory:
  - called: {tool: invoice_lookup, with: {id: "{{invoice}}"}}
references:
  - name: looks_it_up
    kind: golden
    steps:
      - &lookup
        calls: [{name: invoice_lookup, args: {id: "{{invoice}}"}}]
      - It is {{status}}. The total is ${{total}}, and the date is {{due}}.
  - name: mixes_them_up
    kind: poison
    steps:
      - *lookup
      - It is {{other_status}}. The total is ${{total}}, and the date is {{due}}.
tags: [billing]
min_pass_rate: 0.9
