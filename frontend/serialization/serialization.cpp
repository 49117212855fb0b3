#include "frontend/errors.h"
#include "frontend/pipeline_contents.h"
#include "frontend/serialization/damage.h"
#include "frontend/serialization/load.h"
#include "frontend/serialization/save.h"
#include "ir/core/output_file.h"

#include <sylvite/serialization.h>

#include <cerrno>
#include <fstream>

namespace sylvite {

using frontend::Access;
using frontend::format;
using frontend::refuse;
using frontend::serialization::Bytes;
using frontend::serialization::Loaded;
using frontend::serialization::LoadError;
using frontend::serialization::ParameterPtr;
using Internal::CallSite;

namespace {

namespace saved = frontend::serialization;

ParameterMap by_name(const std::vector<ParameterPtr>& all) {
  ParameterMap inputs;
  for (const ParameterPtr& parameter : all) {
    if (!saved::is_given_at_each_call(*parameter)) continue;
    inputs.emplace(parameter->name, Access::referring_to<Parameter>(parameter));
  }
  return inputs;
}

std::string_view as_text(const Bytes& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Where a saved pipeline comes from.
struct Source {
  Source(const Bytes& data) : name("the pipeline"), read([&] { return data; }) {}
  Source(std::istream& stream)
      : name("the pipeline"), read([&] { return saved::read_one(stream); }) {}
  Source(const std::string& path) : name("`" + path + "`"), read([&] { return read_file(path); }) {}

  static Bytes read_file(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw LoadError(std::generic_category().message(errno));
    Bytes bytes = saved::read_one(file);
    if (file.peek() != EOF) saved::corrupt("there are more bytes after its end");
    return bytes;
  }

  std::string name;
  std::function<Bytes()> read;
};

Loaded load(const Source& source, const ParameterMap& parameters, SourceLocation site) {
  std::map<std::string, ParameterPtr> replacements;
  for (const auto& [name, parameter] : parameters) {
    if (!parameter.defined()) refuse(site, format("the Parameter for `{}` is not defined", name));
    replacements[name] = Access::parameter(parameter);
  }
  try {
    return saved::load(source.read(), replacements);
  } catch (const LoadError& error) {
    refuse(site, format("cannot load {}: {}", source.name, error.what()), error.help);
  }
}

Pipeline pipeline_of(Loaded loaded) {
  const auto contents = std::make_shared<Internal::PipelineContents>();
  contents->program = std::move(loaded.program);
  return Access::holding<Pipeline>(contents);
}

} // namespace

void serialize_pipeline(const Pipeline& pipeline, Bytes& data, ParameterMap& parameters,
                        CallSite site) {
  try {
    saved::Saved result = saved::save(frontend::complete_contents_of(pipeline, site).program);
    data = std::move(result.bytes);
    parameters = by_name(result.parameters);
  } catch (const LoadError& error) {
    refuse(site, format("cannot save the pipeline: {}", error.what()), error.help);
  }
}

void serialize_pipeline(const Pipeline& pipeline, Bytes& data, CallSite site) {
  ParameterMap unwanted;
  serialize_pipeline(pipeline, data, unwanted, site);
}

void serialize_pipeline(const Pipeline& pipeline, std::ostream& stream, CallSite site) {
  Bytes data;
  serialize_pipeline(pipeline, data, site);
  if (!stream.write(as_text(data).data(), std::ssize(data)).flush()) {
    refuse(site, "cannot save the pipeline: the stream cannot be written");
  }
}

void serialize_pipeline(const Pipeline& pipeline, const std::string& path, ParameterMap& parameters,
                        CallSite site) {
  Bytes data;
  serialize_pipeline(pipeline, data, parameters, site);
  ir::write_file(path, as_text(data), site);
}

void serialize_pipeline(const Pipeline& pipeline, const std::string& path, CallSite site) {
  ParameterMap unwanted;
  serialize_pipeline(pipeline, path, unwanted, site);
}

Pipeline deserialize_pipeline(const Bytes& data, const ParameterMap& parameters, CallSite site) {
  return pipeline_of(load(data, parameters, site));
}

Pipeline deserialize_pipeline(std::istream& stream, const ParameterMap& parameters, CallSite site) {
  return pipeline_of(load(stream, parameters, site));
}

Pipeline deserialize_pipeline(const std::string& path, const ParameterMap& parameters,
                              CallSite site) {
  return pipeline_of(load(path, parameters, site));
}

ParameterMap deserialize_parameters(const Bytes& data, CallSite site) {
  return by_name(load(data, {}, site).parameters);
}

ParameterMap deserialize_parameters(std::istream& stream, CallSite site) {
  return by_name(load(stream, {}, site).parameters);
}

ParameterMap deserialize_parameters(const std::string& path, CallSite site) {
  return by_name(load(path, {}, site).parameters);
}

} // namespace sylvite
