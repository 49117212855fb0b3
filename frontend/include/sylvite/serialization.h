// Saves a pipeline with its schedule, and loads it again. docs/serialization.md has the format.
#pragma once

#include <sylvite/parameter.h>

#include <cstdint>
#include <iosfwd>
#include <map>
#include <string>
#include <vector>

namespace sylvite {

/// A pipeline's Params and ImageParams, by name.
using ParameterMap = std::map<std::string, Parameter>;

void serialize_pipeline(const Pipeline& pipeline, std::vector<uint8_t>& data,
                        Internal::CallSite site = {});
void serialize_pipeline(const Pipeline& pipeline, std::ostream& stream,
                        Internal::CallSite site = {});
/// The file appears whole or not at all.
void serialize_pipeline(const Pipeline& pipeline, const std::string& path,
                        Internal::CallSite site = {});

/// These also set `parameters` to those of the pipeline.
void serialize_pipeline(const Pipeline& pipeline, std::vector<uint8_t>& data,
                        ParameterMap& parameters, Internal::CallSite site = {});
void serialize_pipeline(const Pipeline& pipeline, const std::string& path, ParameterMap& parameters,
                        Internal::CallSite site = {});

/// Each of `parameters` takes the place of the saved one that has its key as a name. Data that is
/// cut short, corrupt or of a newer version is a CompileError.
Pipeline deserialize_pipeline(const std::vector<uint8_t>& data, const ParameterMap& parameters = {},
                              Internal::CallSite site = {});
Pipeline deserialize_pipeline(std::istream& stream, const ParameterMap& parameters = {},
                              Internal::CallSite site = {});
Pipeline deserialize_pipeline(const std::string& path, const ParameterMap& parameters = {},
                              Internal::CallSite site = {});

/// New parameters like the saved ones, to set and then to give to `deserialize_pipeline`.
ParameterMap deserialize_parameters(const std::vector<uint8_t>& data, Internal::CallSite site = {});
ParameterMap deserialize_parameters(std::istream& stream, Internal::CallSite site = {});
ParameterMap deserialize_parameters(const std::string& path, Internal::CallSite site = {});

} // namespace sylvite
