/// Reading the values in a message. Whatever is missing reads as zero.
#ifndef ORRERY_VIEWER_VALUES_H
#define ORRERY_VIEWER_VALUES_H

#include <cjson/cJSON.h>
#include <orrery/orrery.h>
#include <string.h>

static inline const cJSON *member(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static inline double number(const cJSON *value) {
    return cJSON_IsNumber(value) ? cJSON_GetNumberValue(value) : 0.0;
}

static inline uint64_t whole(const cJSON *value) {
    return number(value) > 0.0 && number(value) < 0x1p63 ? (uint64_t)number(value) : 0;
}

static inline const char *text(const cJSON *value) {
    const char *string = cJSON_GetStringValue(value);
    return string ? string : "";
}

static inline bool says(const cJSON *value, const char *word) {
    return strcmp(text(value), word) == 0;
}

static inline orr_pos point(const cJSON *value) {
    return (orr_pos){number(cJSON_GetArrayItem(value, 0)), number(cJSON_GetArrayItem(value, 1))};
}

#endif
