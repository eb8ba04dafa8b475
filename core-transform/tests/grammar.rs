//! The shared printer on a language that differs from C in every way that it has a hook for.

use expect_test::expect;
use orchil_core_ir::{InstId, Op, Scalar, TypeId, ValueId};
use orchil_core_transform::Error;
use orchil_core_transform::text::{Code, Grammar, Language, Operator, Precedence, Syntax};

#[derive(Clone, Copy)]
struct Toy {
    grammar: Grammar,
    version: u32,
}

impl Language for Toy {
    fn is_reserved(&self, identifier: &str) -> bool {
        self.version >= 2 && identifier == "count"
    }

    fn grammar(&self) -> Grammar {
        self.grammar
    }
}

struct Printer<'m>(Code<'m>);

impl<'m> Syntax<'m> for Printer<'m> {
    type Error = Error;

    fn code(&mut self) -> &mut Code<'m> {
        &mut self.0
    }

    fn declarator(&mut self, value: ValueId, _: TypeId) -> Result<(), Error> {
        self.0.push("let ").name(value);
        Ok(())
    }

    fn variable_declarator(&mut self, value: ValueId, _: TypeId) -> Result<(), Error> {
        self.0.push("var ").name(value);
        Ok(())
    }

    fn constant(&mut self, value: ValueId) -> Result<Precedence, Error> {
        self.0.integer(self.0.module.constant_bits(value).unwrap());
        Ok(Precedence::Postfix)
    }

    fn expression(&mut self, inst: InstId) -> Result<Precedence, Error> {
        match self.0.module.op(inst) {
            Op::Construct => self.call("splat", self.0.module.operands(inst)),
            _ => self.common_expression(inst),
        }
    }

    fn broadcasts(&mut self, _: InstId, operator: Operator) -> bool {
        operator.precedence != Precedence::Bitwise
    }

    fn place(&mut self, pointer: ValueId) -> Result<Precedence, Error> {
        let is_parameter = self.0.module.def(pointer).is_none();
        self.0.push(if is_parameter { "*" } else { "" });
        self.operand(pointer, Precedence::Postfix)?;
        Ok(match is_parameter {
            true => Precedence::Prefix,
            false => Precedence::Postfix,
        })
    }

    fn case_value(&mut self, _: Scalar, bits: u64) -> Result<(), Error> {
        self.0.push("#").integer(bits);
        Ok(())
    }
}

fn unlike_c() -> Toy {
    let mut grammar = Grammar::C;
    grammar.parenthesized_conditions = false;
    grammar.conditional_operator = false;
    grammar.comma_operator = false;
    grammar.do_while = false;
    grammar.continuing_blocks = true;
    grammar.case_lists = true;
    Toy {
        grammar,
        version: 1,
    }
}

fn print(language: Toy, body: &str) -> Result<String, Error> {
    let parameters = "%p:ptr<function, u32>, %v:ptr<function, vec2<u32>>, %count:u32, %c:bool";
    let text = format!("%f = func({parameters}):void {{\n$B0: {{\n{body}\nret\n}}\n}}");
    let module = orchil_core_ir::parse(&text, &[]).unwrap();
    orchil_validator::validate(&module).unwrap();
    let mut printer = Printer(Code::for_language(&module, language));
    printer.0.push("fn");
    printer.body(module.functions().next().unwrap())?;
    Ok(printer.0.finish().0)
}

const LOOPS: &str = "
    %i:ptr<function, u32> = var 0u
    loop $loop1 {
      $B1: {
        if $if1 %c {
          $B2: {
            exit $if1
          }
          $B3: {
            exit $loop1
          }
        }
        continue $loop1
      }
      $B4: {
        store %i, 1u
        next_iteration $loop1
      }
    }
    loop $loop2 {
      $B5: {
        if $if2 %c {
          $B6: {
            exit $if2
          }
          $B7: {
            exit $loop2
          }
        }
        continue $loop2
      }
      $B8: {
        store %p, 1u
        store %p, 2u
        next_iteration $loop2
      }
    }
    loop $loop3 {
      $B9: {
        store %p, 3u
        continue $loop3
      }
      $B10: {
        break_if $loop3 %c
      }
    }";

#[test]
fn loops_that_are_no_for_get_continuing_blocks() {
    expect![[r#"
        fn {
            for (var i = 0; c; i = 1) {
            }
            loop {
                if !c {
                    break;
                }
                continuing {
                    *p = 1;
                    *p = 2;
                }
            }
            loop {
                *p = 3;
                continuing {
                    break if c;
                }
            }
        }
    "#]]
    .assert_eq(&print(unlike_c(), LOOPS).unwrap());
}

#[test]
fn without_commas_or_do_while_the_step_follows_the_body() {
    let mut toy = unlike_c();
    toy.grammar = Grammar::C;
    toy.grammar.comma_operator = false;
    toy.grammar.do_while = false;
    expect![[r#"
        fn {
            for (var i = 0; c; i = 1) {
            }
            while (c) {
                *p = 1;
                *p = 2;
            }
            while (true) {
                *p = 3;
                if (c) {
                    break;
                }
            }
        }
    "#]]
    .assert_eq(&print(toy, LOOPS).unwrap());
}

#[test]
fn cases_are_lists_and_break_only_to_leave_early() {
    let body = "
        switch $switch1 %count {
          $B1 [1, 2]: {
            if $if1 %c {
              $B2: {
                exit $switch1
              }
              $B3: {
                exit $if1
              }
            }
            store %p, 1u
            exit $switch1
          }
          $B4 [3, default]: {
            unreachable
          }
        }";
    expect![[r#"
        fn {
            switch count {
                case #1, #2: {
                    if c {
                        break;
                    }
                    *p = 1;
                }
                case #3, default: {
                }
            }
        }
    "#]]
    .assert_eq(&print(unlike_c(), body).unwrap());
}

#[test]
fn dereferences_splats_and_shifts_get_their_parentheses() {
    let body = "
        %1:u32 = load %p
        %2:u32 = add %1, 1u
        store %p, %2
        %3:ptr<function, u32> = access %v, 1u
        %4:u32 = load %p
        %5:u32 = shl %4, 1u
        %6:u32 = shl %5, 2u
        store %3, %6
        %old:vec2<u32> = load %v
        %7:vec2<u32> = construct %count
        %8:vec2<u32> = construct %count
        %9:vec2<u32> = mul %old, %7
        %masked:vec2<u32> = and %9, %8
        %changed:vec2<u32> = insert %masked, 7u, 0u
        store %v, %changed";
    expect![[r#"
        fn {
            (*p)++;
            (*v).y = (*p << 1) << 2;
            let masked = (*v * count) & splat(count);
            var changed = masked;
            changed.x = 7;
            *v = changed;
        }
    "#]]
    .assert_eq(&print(unlike_c(), body).unwrap());
}

#[test]
fn select_is_no_conditional_where_the_language_has_none() {
    let error = print(unlike_c(), "%x:u32 = select %c, 1u, 2u").unwrap_err();
    assert!(error.to_string().contains("`select`"), "{error}");
}

#[test]
fn reserved_words_follow_the_version() {
    let mut toy = unlike_c();
    let body = "store %p, %count";
    assert!(print(toy, body).unwrap().contains("*p = count;"));
    toy.version = 2;
    assert!(print(toy, body).unwrap().contains("*p = count_1;"));
}
