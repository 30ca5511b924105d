#include "model/properties.h"

#include "formats/document.h"
#include "simulation/base/text.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

static const cJSON *typed_value(level_job *job, const cJSON *property);

static const cJSON *class_value(level_job *job, const cJSON *members) {
    const level_properties read = level_properties_read(job, members);
    cJSON *object = level_keep(job, cJSON_CreateObject());
    for (size_t i = 0; i < read.count && !job->failed; i++) {
        if (!cJSON_AddItemReferenceToObject(object, read.items[i].name, (cJSON *)read.items[i].value))
            (void)LEVEL_FAIL_FOR_MEMORY(job);
    }
    return object;
}

static const cJSON *list_value(level_job *job, const cJSON *items) {
    cJSON *list = level_keep(job, cJSON_CreateArray());
    for (const cJSON *item = items ? items->child : NULL; item && !job->failed; item = item->next) {
        const cJSON *value = cJSON_IsObject(item) ? typed_value(job, item) : item;
        if (!value || !cJSON_AddItemReferenceToArray(list, (cJSON *)value)) (void)LEVEL_FAIL_FOR_MEMORY(job);
    }
    return list;
}

// In JSON the members of a class have no `type` beside them, but the items of a list do.
static const cJSON *plain_value(level_job *job, const cJSON *value) {
    if (cJSON_IsObject(value)) return class_value(job, value);
    return cJSON_IsArray(value) ? list_value(job, value) : value;
}

static const cJSON *typed_value(level_job *job, const cJSON *property) {
    const cJSON *value = level_member(property, "value");
    if (value && !cJSON_IsString(value)) return plain_value(job, value);
    const char *type = level_text(property, "type");
    if (strcmp(type, "class") == 0) return class_value(job, level_member(property, "properties"));
    if (strcmp(type, "list") == 0) return list_value(job, level_member(property, "items"));
    if (strcmp(type, "bool") == 0) return level_keep(job, cJSON_CreateBool(level_flag(property, "value")));
    if (strcmp(type, "int") != 0 && strcmp(type, "float") != 0 && strcmp(type, "object") != 0)
        return value ? value : level_keep(job, cJSON_CreateString(""));

    char *end = NULL;
    const double number = strtod(level_text(property, "value"), &end);
    if (*end || !(number >= -DBL_MAX && number <= DBL_MAX)) {
        level_set_failure(job, "the property \"%.64s\" is of the type %s, but \"%.64s\" is no number",
                          level_text(property, "name"), type, level_text(property, "value"));
    }
    return job->failed ? NULL : level_keep(job, cJSON_CreateNumber(number));
}

static int compare_names(const void *left, const void *right) {
    return strcmp(((const level_property *)left)->name, ((const level_property *)right)->name);
}

level_properties level_properties_read(level_job *job, const cJSON *list) {
    if (!list || !list->child) return (level_properties){0};
    level_property *items = level_allocate(job, level_count(list->child), sizeof *items);
    size_t count = 0;
    for (const cJSON *each = list->child; each && items && !job->failed; each = each->next) {
        items[count++] = cJSON_IsObject(list) ? (level_property){each->string, plain_value(job, each)}
                                              : (level_property){level_text(each, "name"), typed_value(job, each)};
    }
    if (!items || job->failed) return (level_properties){0};
    qsort(items, count, sizeof *items, compare_names);
    for (size_t i = 1; i < count; i++) {
        if (compare_names(&items[i - 1], &items[i]) == 0)
            level_set_failure(job, "the property \"%.64s\" is given twice", items[i].name);
    }
    return (level_properties){items, count};
}

// Tiled 1.9 wrote `class`, and the versions before and after it write `type`.
level_properties level_properties_with_class(level_job *job, const cJSON *node) {
    const level_properties own = level_properties_read(job, level_member(node, "properties"));
    const char *key = *level_text(node, "class") ? "class" : "type";
    level_property *class = *level_text(node, key) ? level_allocate(job, 1, sizeof *class) : NULL;
    if (!class) return own;
    *class = (level_property){"class", level_member(node, key)};
    return level_properties_over(job, own, (level_properties){class, 1});
}

level_properties level_properties_over(level_job *job, level_properties own, level_properties inherited) {
    if (own.count == 0 || inherited.count == 0) return own.count > 0 ? own : inherited;
    const size_t most = own.count + inherited.count;
    level_property *items = level_spend(job, most) ? level_allocate(job, most, sizeof *items) : NULL;
    size_t count = 0;
    for (size_t i = 0, k = 0; items && i + k < most; count++) {
        const int order = i == own.count         ? 1
                          : k == inherited.count ? -1
                                                 : compare_names(&own.items[i], &inherited.items[k]);
        items[count] = order <= 0 ? own.items[i] : inherited.items[k];
        i += order <= 0;
        k += order >= 0;
    }
    return (level_properties){items, count};
}

const cJSON *level_property_value(level_properties properties, const char *name) {
    for (size_t i = 0; i < properties.count; i++) {
        const cJSON *value = properties.items[i].value;
        const bool is_blank = cJSON_IsString(value) && !*value->valuestring;
        if (!is_blank && sim_text_same_name(properties.items[i].name, name)) return value;
    }
    return NULL;
}
