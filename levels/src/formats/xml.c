#include "formats/xml.h"

#include "json/json.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>

enum { ATTRIBUTES_MAX = 100, PIECE_BYTES = 1 << 30 };

/// A form is what an element becomes in its parent's node.
typedef enum form {
    ENTRY,  ///< It is an entry of the list `key`.
    LAYER,  ///< It is the same, with `type` set.
    MEMBER, ///< It is the object `key`.
    FLAG,   ///< It makes `key` true.
    POINTS, ///< Its points are the list `key`.
    INLINE, ///< Its attributes and its children are the parent's.
    IMAGE,  ///< Its size is the parent's `imagewidth` and `imageheight`.
    CELL,   ///< Its gid is added to the parent's text.
} form;

typedef struct rule {
    const char *parents[4], *element;
    form form;
    const char *key;
    const char *type;
    const char *text_key; ///< If this is given, the element's text becomes that member.
} rule;

// Tiled asks that any other element be ignored.
static const rule rules[] = {
    {{"map"}, "tileset", ENTRY, .key = "tilesets"},
    {{"map", "group"}, "layer", LAYER, "layers", .type = "tilelayer"},
    {{"map", "group"}, "objectgroup", LAYER, "layers", .type = "objectgroup"},
    {{"map", "group"}, "imagelayer", LAYER, "layers", .type = "imagelayer"},
    {{"map", "group"}, "group", LAYER, "layers", .type = "group"},
    {{"layer"}, "data", INLINE, .text_key = "data"},
    {{"data"}, "chunk", ENTRY, "chunks", .text_key = "data"},
    {{"data", "chunk"}, "tile", .form = CELL},
    {{"objectgroup"}, "object", ENTRY, .key = "objects"},
    {{"object"}, "ellipse", FLAG, .key = "ellipse"},
    {{"object"}, "capsule", FLAG, .key = "capsule"},
    {{"object"}, "point", FLAG, .key = "point"},
    {{"object"}, "text", MEMBER, .key = "text"},
    {{"object"}, "polygon", POINTS, .key = "polygon"},
    {{"object"}, "polyline", POINTS, .key = "polyline"},
    {{"template"}, "tileset", MEMBER, .key = "tileset"},
    {{"template"}, "object", MEMBER, .key = "object"},
    {{"tileset"}, "tileoffset", MEMBER, .key = "tileoffset"},
    {{"tileset"}, "tile", ENTRY, .key = "tiles"},
    {{"tile"}, "image", .form = IMAGE},
    {{"tile"}, "objectgroup", MEMBER, .key = "objectgroup"},
    {{"layer", "objectgroup", "group", "object"}, "properties", .form = INLINE},
    {{"tile", "property", "item"}, "properties", .form = INLINE},
    {{"properties"}, "property", ENTRY, "properties", .text_key = "value"},
    {{"property", "item"}, "item", ENTRY, "items", .text_key = "value"},
};

typedef struct open_element {
    const char *name;
    const char *text_key;
    cJSON *node; ///< It is NULL if the element's content is ignored.
} open_element;

typedef struct reader {
    level_job *job;
    XML_Parser parser;
    cJSON *root;
    open_element open[LEVEL_XML_DEPTH_MAX];
    size_t depth;
    proto_json text;
} reader;

// Expat may call a few more handlers after this, so each looks at `failed` first.
static void refuse(reader *self, const char *cause) {
    level_set_failure(self->job, "line %lu: %s", (unsigned long)XML_GetCurrentLineNumber(self->parser), cause);
    XML_StopParser(self->parser, XML_FALSE);
}

// Adds `value` to a list if there is no `key`. Otherwise it replaces any member of that name.
static cJSON *put(reader *self, cJSON *node, const char *key, cJSON *value) {
    if (key) cJSON_DeleteItemFromObjectCaseSensitive(node, key);
    if (key ? cJSON_AddItemToObject(node, key, value) : cJSON_AddItemToArray(node, value)) return value;
    cJSON_Delete(value);
    refuse(self, "out of memory");
    return NULL;
}

static const char *attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2) {
        if (strcmp(attributes[0], name) == 0) return attributes[1];
    }
    return NULL;
}

static cJSON *put_attributes(reader *self, cJSON *node, const char **attributes) {
    for (; node && *attributes; attributes += 2) put(self, node, attributes[0], cJSON_CreateString(attributes[1]));
    return node;
}

static void put_points(reader *self, cJSON *list, const char *text) {
    while (!self->job->failed && *(text += strspn(text, " "))) {
        char *comma = NULL;
        char *end = NULL;
        const double x = strtod(text, &comma);
        const double y = comma > text && *comma == ',' ? strtod(comma + 1, &end) : 0;
        if (!end || end == comma + 1) {
            refuse(self, "points must be pairs of numbers, such as \"0,0 16,8\"");
            return;
        }
        cJSON *point = put(self, list, NULL, cJSON_CreateObject());
        put(self, point, "x", cJSON_CreateNumber(x));
        put(self, point, "y", cJSON_CreateNumber(y));
        text = end;
    }
}

static cJSON *put_entry(reader *self, cJSON *parent, const char *key) {
    cJSON *list = cJSON_GetObjectItemCaseSensitive(parent, key);
    if (!cJSON_IsArray(list)) list = put(self, parent, key, cJSON_CreateArray());
    return put(self, list, NULL, cJSON_CreateObject());
}

// Gives the node that the element's children go into, or NULL.
static cJSON *translate(reader *self, const rule *how, cJSON *parent, const char **attributes) {
    switch (how->form) {
    case ENTRY: return put_attributes(self, put_entry(self, parent, how->key), attributes);
    case MEMBER: return put_attributes(self, put(self, parent, how->key, cJSON_CreateObject()), attributes);
    case INLINE: return put_attributes(self, parent, attributes);
    case FLAG: put(self, parent, how->key, cJSON_CreateTrue()); break;
    case LAYER: {
        cJSON *layer = put_attributes(self, put_entry(self, parent, how->key), attributes);
        put(self, layer, "type", cJSON_CreateString(how->type));
        return layer;
    }
    case POINTS: {
        const char *points = attribute(attributes, "points");
        put_points(self, put(self, parent, how->key, cJSON_CreateArray()), points ? points : "");
        break;
    }
    case IMAGE: {
        const char *width = attribute(attributes, "width");
        const char *height = attribute(attributes, "height");
        if (width && height)
            put_attributes(self, parent, (const char *[]){"imagewidth", width, "imageheight", height, NULL});
        break;
    }
    case CELL: {
        const char *gid = attribute(attributes, "gid");
        if (gid) proto_json_append(&self->text, gid, strlen(gid));
        proto_json_append(&self->text, gid ? "," : "0,", gid ? 1 : 2);
        break;
    }
    }
    return NULL;
}

static const rule *rule_for(const char *parent, const char *element) {
    for (const rule *each = rules; each < rules + COUNT_OF(rules); each++) {
        if (strcmp(each->element, element) != 0) continue;
        for (size_t i = 0; i < COUNT_OF(each->parents) && each->parents[i]; i++) {
            if (strcmp(each->parents[i], parent) == 0) return each;
        }
    }
    return NULL;
}

static open_element open_root(reader *self, const char *name, const char **attributes) {
    const cJSON *type = put(self, put_attributes(self, self->root, attributes), "type", cJSON_CreateString(name));
    return (open_element){.name = cJSON_GetStringValue(type), .node = self->root};
}

static open_element open_child(reader *self, const char *name, const char **attributes) {
    const open_element *parent = &self->open[self->depth - 1];
    const rule *how = parent->node ? rule_for(parent->name, name) : NULL;
    if (!how) return (open_element){0};
    if (how->text_key) self->text.size = 0;
    return (open_element){how->element, how->text_key, translate(self, how, parent->node, attributes)};
}

static void on_start(void *context, const char *name, const char **attributes) {
    reader *self = context;
    if (self->depth == LEVEL_XML_DEPTH_MAX) refuse(self, "the elements are nested deeper than the limit of 64");
    if (XML_GetSpecifiedAttributeCount(self->parser) > 2 * ATTRIBUTES_MAX)
        refuse(self, "an element has more attributes than the limit of 100");
    if (self->job->failed) return;
    const open_element opened = (self->depth == 0 ? open_root : open_child)(self, name, attributes);
    self->open[self->depth++] = opened;
}

static void on_text(void *context, const char *text, int size) {
    reader *self = context;
    if (!self->job->failed && self->open[self->depth - 1].text_key) proto_json_append(&self->text, text, (size_t)size);
}

// An attribute wins over the text: a property has its value in the text only if that has several lines.
static void on_end(void *context, const char *name) {
    (void)name;
    reader *self = context;
    if (self->job->failed) return;
    const open_element *closed = &self->open[--self->depth];
    if (!closed->text_key) return;
    if (self->text.size > 0 && !cJSON_GetObjectItemCaseSensitive(closed->node, closed->text_key)) {
        proto_json_append(&self->text, "", 1);
        if (!self->text.failed) put(self, closed->node, closed->text_key, cJSON_CreateString(self->text.bytes));
    }
    self->text.size = 0;
}

// Old maps name a DTD, which is never read. Declarations in the file itself could make a small file huge.
static void on_doctype(void *context, const char *name, const char *system, const char *public, int has_subset) {
    (void)name, (void)system, (void)public;
    if (has_subset) refuse(context, "the DOCTYPE declares entities or other markup, which Tiled never writes");
}

static void feed(reader *self, level_file rest) {
    do {
        const size_t size = rest.size < PIECE_BYTES ? rest.size : PIECE_BYTES;
        if (XML_Parse(self->parser, rest.bytes, (int)size, size == rest.size) != XML_STATUS_OK) {
            level_set_failure(self->job, "line %lu, column %lu: the XML is broken: %s",
                              (unsigned long)XML_GetCurrentLineNumber(self->parser),
                              (unsigned long)XML_GetCurrentColumnNumber(self->parser) + 1,
                              XML_ErrorString(XML_GetErrorCode(self->parser)));
        }
        rest.bytes += size;
        rest.size -= size;
    } while (rest.size > 0 && !self->job->failed);
}

const cJSON *level_xml_read(level_job *job, const level_file *file) {
    reader self = {.job = job, .parser = XML_ParserCreate(NULL), .root = level_keep(job, cJSON_CreateObject())};
    if (self.parser && self.root) {
        XML_SetUserData(self.parser, &self);
        XML_SetElementHandler(self.parser, on_start, on_end);
        XML_SetCharacterDataHandler(self.parser, on_text);
        XML_SetStartDoctypeDeclHandler(self.parser, on_doctype);
        feed(&self, *file);
    }
    if (!self.parser || self.text.failed) (void)LEVEL_FAIL_FOR_MEMORY(job);
    XML_ParserFree(self.parser);
    free(self.text.bytes);
    return job->failed ? NULL : self.root;
}
