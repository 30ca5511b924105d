/// These functions read a table in ways that do not depend on how Lua has laid it out.
#ifndef ORRERY_RULES_TABLES_H
#define ORRERY_RULES_TABLES_H

#include "meter/meter.h"

/// Gives how many keys from 1 up have values, before the first that has none.
lua_Unsigned rules_length(lua_State *L, Table *table);

/// Charges for so many more entries of a table.
void rules_count_slots(lua_State *L, Table *table, size_t count);

/// This comes after Lua has laid a table out afresh. Lua may leave no room, and would then do that again, at no charge,
/// each time that one key takes the place of another.
void rules_leave_room(lua_State *L, Table *table);

/// Shrinks a table that has room for many more than its entries, since going through it is charged by those.
void rules_fit_table(lua_State *L, Table *table, uint32_t listed, uint32_t keyed);

typedef struct table_entry {
    TValue key;
    TValue *value;
} table_entry;

/// Gives the key of a value that lies in a table.
TValue rules_key_of(lua_State *L, Table *table, const TValue *slot);

/// Goes through a table in no fixed order, at no charge. `cursor` starts at 0. @return False at the end.
bool rules_next_entry(lua_State *L, Table *table, size_t *cursor, table_entry *entry);

/// Tells whether a key has a place in the order: integers, strings, other numbers, and then false and true.
bool rules_key_has_order(const TValue *key);
int rules_compare_keys(const TValue *left, const TValue *right);

/// Appends a table's entries to `out`, in order, without those from 1 to `skipped`. Keys with no order come last.
/// @return How many there are.
size_t rules_list_entries(lua_State *L, Table *table, lua_Unsigned skipped, rules_writer *out);

/// Writes a key as it would follow a table's name, such as `.score` or `[3]`.
void rules_append_key(char *text, size_t capacity, const TValue *key);

static inline rules_span span_of_string(const TValue *string) {
    return (rules_span){getstr(tsvalue(string)), tsslen(tsvalue(string))};
}

#endif
