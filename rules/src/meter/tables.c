#include "meter/tables.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { UNORDERED = 5, INSERTION_SORT_MAX = 8, KEY_SHOWN_MAX = 40, ENTRIES_PER_SPARE = 16 };

lua_Unsigned rules_length(lua_State *L, Table *table) {
    table_notes *notes = notes_of(table);
    const uint32_t known = notes->prefix;
    while (!isempty(luaH_getint(table, (lua_Integer)notes->prefix + 1))) notes->prefix++;
    rules_meter_of(L)->budget -= (notes->prefix - known) / VALUES_PER_UNIT;
    return notes->prefix;
}

void rules_count_slots(lua_State *L, Table *table, size_t count) {
    rules_charge_memory(L, (uint64_t)count * ENTRY_PRICE);
    notes_of(table)->slots += (uint32_t)count;
}

void rules_leave_room(lua_State *L, Table *table) {
    const unsigned nodes = (unsigned)allocsizenode(table);
    unsigned wanted = (luaH_realasize(table) + nodes) / ENTRIES_PER_SPARE;
    if (nodes == 0 || wanted == 0) return;
    for (unsigned i = 0; i < nodes; i++) wanted += !isempty(gval(gnode(table, i)));
    if (wanted > nodes) luaH_resize(L, table, luaH_realasize(table), wanted);
}

void rules_fit_table(lua_State *L, Table *table, uint32_t listed, uint32_t keyed) {
    notes_of(table)->slots = listed + keyed;
    if ((luaH_realasize(table) + (unsigned)allocsizenode(table)) / 8 > listed + keyed + 1)
        luaH_resize(L, table, listed, keyed);
}

// ---- Entries

TValue rules_key_of(lua_State *L, Table *table, const TValue *slot) {
    (void)L;
    TValue key;
    const size_t index = ((uintptr_t)slot - (uintptr_t)table->array) / sizeof *slot;
    if (index < luaH_realasize(table)) {
        setivalue(&key, (lua_Integer)index + 1);
    } else {
        getnodekey(L, &key, (const Node *)slot);
    }
    return key;
}

bool rules_next_entry(lua_State *L, Table *table, size_t *cursor, table_entry *entry) {
    (void)L;
    const size_t listed = luaH_realasize(table);
    for (; *cursor < listed; ++*cursor) {
        if (isempty(&table->array[*cursor])) continue;
        entry->value = &table->array[(*cursor)++];
        setivalue(&entry->key, (lua_Integer)*cursor);
        return true;
    }
    while (*cursor - listed < (size_t)sizenode(table)) {
        Node *node = gnode(table, (*cursor)++ - listed);
        if (isempty(gval(node))) continue;
        entry->value = gval(node);
        getnodekey(L, &entry->key, node);
        return true;
    }
    return false;
}

// ---- Their order

static int rank_of(const TValue *key) {
    if (ttisinteger(key)) return 0;
    if (ttisstring(key)) return 1;
    if (ttisfloat(key)) return 2;
    return ttisfalse(key) ? 3 : ttistrue(key) ? 4 : UNORDERED;
}

bool rules_key_has_order(const TValue *key) {
    return rank_of(key) != UNORDERED;
}

int rules_compare_keys(const TValue *left, const TValue *right) {
    if (rank_of(left) != rank_of(right)) return rank_of(left) - rank_of(right);
    if (ttisinteger(left)) return (ivalue(left) > ivalue(right)) - (ivalue(left) < ivalue(right));
    if (ttisfloat(left)) return (fltvalue(left) > fltvalue(right)) - (fltvalue(left) < fltvalue(right));
    return ttisstring(left) ? rules_compare_spans(span_of_string(left), span_of_string(right)) : 0;
}

static int compare_entries(const void *left, const void *right) {
    return rules_compare_keys(&((const table_entry *)left)->key, &((const table_entry *)right)->key);
}

// Most tables are small, and a list is in order already.
static void sort_entries(table_entry *entries, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (compare_entries(&entries[i - 1], &entries[i]) <= 0) continue;
        if (count > INSERTION_SORT_MAX) {
            qsort(entries, count, sizeof *entries, compare_entries);
            return;
        }
        const table_entry moved = entries[i];
        size_t place = i;
        for (; place > 0 && compare_entries(&entries[place - 1], &moved) > 0; place--)
            entries[place] = entries[place - 1];
        entries[place] = moved;
    }
}

size_t rules_list_entries(lua_State *L, Table *table, lua_Unsigned skipped, rules_writer *out) {
    const size_t start = out->size;
    uint64_t key_bytes = 0;
    table_entry entry;
    for (size_t cursor = 0; rules_next_entry(L, table, &cursor, &entry);) {
        if (ttisinteger(&entry.key) && (lua_Unsigned)ivalue(&entry.key) - 1 < skipped) continue;
        if (ttisstring(&entry.key)) key_bytes += span_of_string(&entry.key).size;
        rules_append(out, (rules_span){(const char *)&entry, sizeof entry});
    }
    if (out->failed) rules_stop_for_memory(L);
    const size_t count = (out->size - start) / sizeof entry;
    const uint64_t sorting = count > 0 ? count * (uint64_t)(63 - __builtin_clzll(count)) / 2 : 0;
    rules_charge(L, count + sorting + notes_of(table)->slots / VALUES_PER_UNIT + key_bytes / BYTES_PER_UNIT);
    if (count > 1) sort_entries((table_entry *)(void *)(out->bytes + start), count);
    return count;
}

// ---- Naming them

static bool is_name(rules_span text) {
    static const char letters[] = "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    return text.size > 0 && strspn(text.bytes, letters) == text.size && (text.bytes[0] < '0' || text.bytes[0] > '9');
}

void rules_append_key(char *text, size_t capacity, const TValue *key) {
    const size_t used = strlen(text);
    char *end = text + used;
    if (ttisinteger(key)) {
        (void)snprintf(end, capacity - used, "[%lld]", (long long)ivalue(key));
    } else if (!ttisstring(key)) {
        (void)snprintf(end, capacity - used, "[a %s]",
                       ttisfloat(key)     ? "fraction"
                       : ttisboolean(key) ? "boolean"
                                          : "table or function");
    } else if (is_name(span_of_string(key))) {
        (void)snprintf(end, capacity - used, "%s%.*s", used > 0 ? "." : "", KEY_SHOWN_MAX, span_of_string(key).bytes);
    } else {
        (void)snprintf(end, capacity - used, "[\"%.*s\"]", KEY_SHOWN_MAX, span_of_string(key).bytes);
    }
}
